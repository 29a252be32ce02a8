import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * What javac makes of a checkout. With `--complaints`, it reads one folder a line, and prints each
 * one's errors and then an empty line. With a folder, it prints who uses each method and field.
 */
public final class JavaSymbols {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      COMPILER.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-Xmaxerrs", "1000000", "-nowarn", "-Xdiags:verbose",
          "-XDshould-stop.ifError=ATTR", "-XDshould-stop.ifNoError=ATTR");

  public static void main(String[] args) throws IOException {
    FILES.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of());
    if (!args[0].equals("--complaints")) {
      printUses(Path.of(args[0]));
      return;
    }
    BufferedReader folders = new BufferedReader(new InputStreamReader(System.in));
    for (String folder; (folder = folders.readLine()) != null; ) printComplaints(Path.of(folder));
  }

  private static JavacTask task(Path repo, DiagnosticListener<JavaFileObject> listener)
      throws IOException {
    try (var paths = Files.walk(repo)) {
      List<Path> sources =
          paths
              .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
              .sorted()
              .toList();
      FILES.flush();
      var units = FILES.getJavaFileObjectsFromPaths(sources);
      return (JavacTask) COMPILER.getTask(null, FILES, listener, OPTIONS, null, units);
    }
  }

  private static void printComplaints(Path repo) throws IOException {
    Set<String> lines = new TreeSet<>();
    task(repo, found -> {
      if (found.getKind() != Diagnostic.Kind.ERROR || found.getSource() == null) return;
      String message = found.getMessage(Locale.ROOT).replaceAll("\\s+", " ").replaceAll("\\$\\d+", "");
      Path file = repo.relativize(Path.of(found.getSource().toUri()));
      lines.add(file + "\t" + found.getCode() + "\t" + message);
    }).analyze();
    lines.forEach(System.out::println);
    System.out.println();
  }

  /** Each line holds the defining file, the member's dotted name, and a file that names it. */
  private static void printUses(Path repo) throws IOException {
    JavacTask task = task(repo, found -> {});
    Trees trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    Map<Element, Path> homes = new HashMap<>();
    for (CompilationUnitTree unit : units) {
      for (Tree type : unit.getTypeDecls()) {
        homes.put(trees.getElement(new TreePath(new TreePath(unit), type)), pathOf(repo, unit));
      }
    }
    Set<String> lines = new TreeSet<>();
    for (CompilationUnitTree unit : units) {
      new TreePathScanner<Void, Void>() {
        @Override
        public Void scan(Tree tree, Void unused) {
          if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree
              || tree instanceof MemberReferenceTree
              || tree instanceof MethodTree || tree instanceof VariableTree) {
            Element member = trees.getElement(new TreePath(getCurrentPath(), tree));
            if (member != null && (member.getKind().isField() || member.getKind() == ElementKind.METHOD)
                && trees.getTree(member) != null) {
              String name = member.getSimpleName().toString();
              Element top = member;
              while (top.getEnclosingElement() instanceof TypeElement owner) {
                name = owner.getSimpleName() + "." + name;
                top = owner;
              }
              if (homes.containsKey(top)) {
                lines.add(homes.get(top) + "\t" + name + "\t" + pathOf(repo, unit));
              }
            }
          }
          return super.scan(tree, unused);
        }
      }.scan(new TreePath(unit), null);
    }
    lines.forEach(System.out::println);
  }

  private static Path pathOf(Path repo, CompilationUnitTree unit) {
    return repo.relativize(Path.of(unit.getSourceFile().toUri()));
  }
}
