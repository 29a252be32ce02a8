"""What we know of Java's own classes: their members' names, and what their collections hold."""

from __future__ import annotations

from repotector.languages.java import kinds
from repotector.languages.model.values import INSTANCE, Value

_OBJECT = "clone equals finalize getClass hashCode notify notifyAll toString wait"
_THROWABLE = (
    "addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace "
    "getSuppressed initCause printStackTrace setStackTrace"
)
_ITERABLE = "forEach iterator spliterator"
_COLLECTION = (
    f"{_ITERABLE} add addAll clear contains containsAll isEmpty parallelStream remove removeAll "
    "removeIf retainAll size stream toArray"
)
_LIST = (
    f"{_COLLECTION} addFirst addLast get getFirst getLast indexOf lastIndexOf listIterator "
    "removeFirst removeLast replaceAll reversed set sort subList"
)
_MAP = (
    "Entry clear compute computeIfAbsent computeIfPresent containsKey containsValue entrySet "
    "forEach get getOrDefault isEmpty keySet merge put putAll putIfAbsent remove replace "
    "replaceAll size values"
)
_SPRING_REPOSITORY = (
    "count delete deleteAll deleteAllById deleteAllByIdInBatch deleteAllInBatch deleteById "
    "deleteInBatch exists existsById findAll findAllById findBy findById findOne flush getById "
    "getOne getReferenceById insert save saveAll saveAllAndFlush saveAndFlush update"
)
_BASES = {
    "java.lang.Object java.lang.Record java.lang.Cloneable java.io.Serializable": "",
    "java.util.RandomAccess java.util.EventListener": "",
    "java.lang.Enum": "EnumDesc compareTo describeConstable getDeclaringClass name ordinal "
    "valueOf values",
    "java.lang.Throwable java.lang.Exception java.lang.RuntimeException java.lang.Error "
    "java.io.IOException java.lang.IllegalArgumentException java.lang.IllegalStateException": (
        _THROWABLE
    ),
    "java.lang.AutoCloseable java.io.Closeable": "close",
    "java.lang.annotation.Annotation": "annotationType",
    "java.io.Flushable": "flush",
    "java.lang.Comparable": "compareTo",
    "java.lang.Runnable": "run",
    "java.util.concurrent.Callable": "call",
    "java.util.function.Supplier": "get",
    "java.util.function.Consumer java.util.function.BiConsumer": "accept andThen",
    "java.util.function.Function java.util.function.BiFunction": "andThen apply compose",
    "java.util.function.Predicate": "and negate or test",
    "java.util.Comparator": "compare reversed thenComparing thenComparingDouble "
    "thenComparingInt thenComparingLong",
    "java.util.Iterator": "forEachRemaining hasNext next remove",
    "java.lang.Iterable": _ITERABLE,
    "java.util.Collection java.util.Set": _COLLECTION,
    "java.util.List": _LIST,
    "java.util.Map": _MAP,
    "org.springframework.data.repository.Repository "
    "org.springframework.data.repository.CrudRepository "
    "org.springframework.data.repository.ListCrudRepository "
    "org.springframework.data.repository.PagingAndSortingRepository "
    "org.springframework.data.jpa.repository.JpaRepository "
    "org.springframework.data.jpa.repository.JpaSpecificationExecutor "
    "org.springframework.data.mongodb.repository.MongoRepository": _SPRING_REPOSITORY,
}
_ELSEWHERE = "append build collect filter flatMap format length map orElse read start write"
MEMBERS = {
    base: frozenset(f"{_OBJECT} {members}".split())
    for bases, members in _BASES.items()
    for base in bases.split()
}
"""Every member of the classes that are most often extended."""
COMMON = frozenset().union(*MEMBERS.values(), _ELSEWHERE.split())

_COLLECTIONS = (
    "ArrayDeque ArrayList Collection Deque EnumSet HashSet Iterator LinkedHashSet LinkedList List "
    "ListIterator Optional Queue Set SortedSet Stack TreeSet Vector"
)
_MAPS = "EnumMap HashMap Hashtable IdentityHashMap LinkedHashMap Map SortedMap TreeMap"
PACKAGES = {
    "java.util": f"{_COLLECTIONS} {_MAPS} Arrays Calendar Collections Comparator Date Locale "
    "Objects Properties Random UUID".split(),
    "java.io": "BufferedReader ByteArrayInputStream ByteArrayOutputStream Closeable File "
    "FileInputStream FileOutputStream IOException InputStream InputStreamReader OutputStream "
    "PrintStream PrintWriter Reader Serializable StringReader StringWriter Writer".split(),
}
"""The usual classes of the packages that are most often imported with a wildcard."""

_ITERATOR = "java.util.Iterator"
_HOLDING_ELEMENTS = {
    *(f"java.util.{name}" for name in _COLLECTIONS.split()),
    *"java.lang.Iterable java.lang.ThreadLocal java.util.stream.Stream java.util.function.Supplier "
    "java.util.concurrent.Future java.util.concurrent.atomic.AtomicReference".split(),
    kinds.ARRAY,
}
_HOLDING_PAIRS = {
    *(f"java.util.{name}" for name in _MAPS.split()),
    *"java.util.Map.Entry java.util.concurrent.ConcurrentMap".split(),
    "java.util.concurrent.ConcurrentHashMap",
}
_GIVING_AN_ELEMENT = "get getFirst getLast next peek poll pop orElse orElseGet orElseThrow".split()
_KEEPING_ELEMENTS = "iterator stream filter sorted distinct findFirst findAny toList".split()


def element_of(collection: Value) -> Value | None:
    is_known = collection.library in _HOLDING_ELEMENTS and len(collection.arguments) == 1
    return collection.arguments[0] if is_known else None


def result_of(receiver: Value, method: str) -> Value | None:
    """What a method of a collection gives, as far as that leads to its elements."""
    if element := element_of(receiver):
        if method in _KEEPING_ELEMENTS:
            return _holding(element)
        return element if method in _GIVING_AN_ELEMENT else None
    if receiver.library not in _HOLDING_PAIRS or len(receiver.arguments) != 2:
        return None
    key, value = receiver.arguments
    if method in ("get", "getOrDefault", "getValue", "computeIfAbsent"):
        return value
    entry = Value(INSTANCE, library="java.util.Map.Entry", arguments=receiver.arguments)
    elements = {"values": value, "keySet": key, "entrySet": entry}
    return key if method == "getKey" else _holding(elements.get(method))


def _holding(element: Value | None) -> Value | None:
    """Something with these elements, whose own class is not known."""
    return element and Value(INSTANCE, library=_ITERATOR, arguments=(element,), is_assumed=True)
