"""What we know of the library classes that Python code commonly inherits from."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module

from repotector.languages.model.semantics import Lineage
from repotector.languages.python.frameworks import FAMILIES
from repotector.languages.python.vocabulary import TABLE

DJANGO_MODEL, PYDANTIC_MODEL = "django.db.models.Model", "pydantic.BaseModel"
NAMED_TUPLE, TYPED_DICT, PROTOCOL = "typing.NamedTuple", "typing.TypedDict", "typing.Protocol"
ABC, STRUCT = "abc.ABC", "msgspec.Struct"
ALCHEMY_MODEL = "sqlalchemy.orm.DeclarativeBase"
_DJANGO_USER = "django.contrib.auth.models.AbstractUser"
_BASE_USER = "django.contrib.auth.models.AbstractBaseUser"
_STAMPED = "model_utils.models.TimeStampedModel"
WITHOUT_CONSTRUCTOR = frozenset(("builtins.object", "typing.Generic", ABC, PROTOCOL))

# What calling these gives, under a name that `_OTHER_SPELLINGS` or a base class goes on from.
MADE_BY = {
    "sqlalchemy.orm.declarative_base": ALCHEMY_MODEL,
    "sqlalchemy.ext.declarative.declarative_base": ALCHEMY_MODEL,
    "flask_sqlalchemy.SQLAlchemy": "flask_sqlalchemy.db",
}

_OTHER_SPELLINGS = {
    "flask_sqlalchemy.db.Model": ALCHEMY_MODEL,
    "django.db.models.base.Model": DJANGO_MODEL,
    "django.contrib.gis.db.models.Model": DJANGO_MODEL,
    "pydantic.main.BaseModel": PYDANTIC_MODEL,
    "django.contrib.auth.base_user.AbstractBaseUser": _BASE_USER,
    "django.contrib.auth.models.PermissionsMixin": _BASE_USER,
    "django_extensions.db.models.TimeStampedModel": _STAMPED,
    "rest_framework.test.APITestCase": "django.test.TestCase",
    "sqlmodel.SQLModel": PYDANTIC_MODEL,
    "pydantic.v1.BaseModel": PYDANTIC_MODEL,
}
_BASES = {
    **dict.fromkeys((_DJANGO_USER, _BASE_USER, _STAMPED), DJANGO_MODEL),
    "pydantic_settings.BaseSettings": PYDANTIC_MODEL,
}
# The classes of these standard modules give their instances no attribute that they do not show.
_INSPECTED = ("builtins", "abc", "enum", "typing", "collections.abc")
_TEST_CASE_EXTRAS = (
    "client client_class async_client databases fixtures settings modify_settings setUpTestData "
    "captureOnCommitCallbacks live_server_url async_client_class "
    "maxDiff multi_db reset_sequences serialized_rollback available_apps"
)
# The members that `dir` does not show, or that are of a library which we cannot import.
_LISTED = {
    DJANGO_MODEL: "objects pk id save asave save_base delete adelete clean clean_fields full_clean "
    "refresh_from_db arefresh_from_db validate_unique validate_constraints check from_db "
    "get_deferred_fields serializable_value get_constraints DoesNotExist MultipleObjectsReturned "
    "unique_error_message date_error_message prepare_database_save Meta",
    PYDANTIC_MODEL: "dict json copy schema schema_json construct validate parse_obj parse_raw "
    "parse_file from_orm update_forward_refs Config sqlmodel_update metadata",
    ALCHEMY_MODEL: "metadata registry query query_class",
    _DJANGO_USER: "username first_name last_name email password last_login date_joined groups "
    "user_permissions is_staff is_active is_superuser is_anonymous is_authenticated natural_key "
    "username_validator email_user normalize_username logentry logentry_set auth_token "
    "EMAIL_FIELD USERNAME_FIELD REQUIRED_FIELDS backend",
    _BASE_USER: "password last_login groups user_permissions is_active is_superuser is_anonymous "
    "is_authenticated natural_key normalize_username logentry logentry_set auth_token "
    "REQUIRED_FIELDS backend",
    _STAMPED: "created modified",
    "pydantic_settings.BaseSettings": "settings_customise_sources",
    STRUCT: "__struct_fields__",
    NAMED_TUPLE: "count index",
    TYPED_DICT: " ".join(dir(dict)),
    "django.test.TestCase": _TEST_CASE_EXTRAS,
    "django.test.SimpleTestCase": _TEST_CASE_EXTRAS,
    "django.test.TransactionTestCase": _TEST_CASE_EXTRAS,
}
_PREFIXES = {
    **dict.fromkeys(
        (_DJANGO_USER, _BASE_USER), ("get_", "aget_", "has_", "ahas_", "set_", "check_", "acheck_")
    ),
    PYDANTIC_MODEL: ("model_",),
    DJANGO_MODEL: ("get_next_by_", "get_previous_by_"),
}


def libraries_of(lineage: Lineage) -> set[str]:
    """The library bases, each under one name however it was imported."""
    names = (name.replace("typing_extensions.", "typing.") for name in lineage.libraries)
    libraries = {_OTHER_SPELLINGS.get(name, name) for name in names}
    if any(each.symbol == ("django/db/models/base.py", "Model") for each in lineage.classes):
        libraries.add(DJANGO_MODEL)
    if PYDANTIC_MODEL in libraries and any(
        TABLE in each.declarations[0].traits for each in lineage.classes
    ):
        libraries.add(ALCHEMY_MODEL)
    return libraries | {_BASES[name] for name in libraries if name in _BASES}


def is_enum(libraries: set[str]) -> bool:
    return any(name.startswith("enum.") or name.endswith("Choices") for name in libraries)


def may_supply(library: str, name: str) -> bool:
    """Whether a library class may have this member. Of most classes, that is all we can say."""
    if library in WITHOUT_CONSTRUCTOR:
        return False
    members = _members(library)
    if members is None or name in members or name.startswith(_PREFIXES.get(library, ())):
        return True
    if "TestCase" in library and (
        (name.startswith("assert") and "django" in library) or name in _test_case_members()
    ):
        return True
    return name.startswith("_") and not library.startswith("builtins.")


def is_fully_known(library: str) -> bool:
    """Whether a member that `may_supply` denies cannot come from anywhere else.

    Nothing at run time holds a value to its TypedDict, so working code often names the wrong one.
    """
    return (
        library not in (DJANGO_MODEL, PYDANTIC_MODEL, ALCHEMY_MODEL, TYPED_DICT)
        and "TestCase" not in library
        and not _family_members(library)
    )


@cache
def _family_members(library: str) -> str:
    return next((names for it, names in FAMILIES.items() if re.fullmatch(it, library)), "")


@cache
def _members(library: str) -> frozenset[str] | None:
    if listed := _LISTED.get(library) or _family_members(library):
        return frozenset(listed.split())
    if library.startswith("django.db.models.") and library.endswith("Choices"):
        return frozenset(
            ("choices", "labels", "values", "names", "label", "name", "value", *dir(""))
        )
    module, _, name = library.rpartition(".")
    is_inspected = (
        module in _INSPECTED
        or library == "threading.Thread"
        or (module == "unittest" and name.endswith("TestCase"))
    )
    inspected = getattr(import_module(module), name, None) if is_inspected else None
    inspected = getattr(inspected, "__origin__", inspected)
    if not isinstance(inspected, type) or issubclass(inspected, type) or name == "Any":
        return None
    return frozenset(each for base in inspected.__mro__ for each in vars(base))


@cache
def common_members() -> frozenset[str]:
    """The members of the built-in types, and the usual ones of files, loggers and the like."""
    usual = "read write close open flush send run start stop name value path info debug error save"
    return frozenset(usual.split()).union(*map(dir, (str, bytes, list, dict, set, int, Exception)))


def _test_case_members() -> frozenset[str]:
    return _members("unittest.TestCase") or frozenset()
