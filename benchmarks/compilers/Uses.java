import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/**
 * Prints what javac says each name under the current folder refers to. A line holds the path and line of a use, those
 * of the definition, and whether the definition is a function.
 */
public class Uses extends TreePathScanner<Void, Void> {
    private final Trees trees;

    Uses(Trees trees) {
        this.trees = trees;
    }

    public static void main(String[] arguments) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Path> paths = Files.walk(Path.of("")).filter(Uses::isSource).toList();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths);
        // Libraries may be missing, so errors must not stop it.
        var options = List.of("-proc:none", "-encoding", "UTF-8", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
        var units = task.parse();
        task.analyze();
        units.forEach(unit -> new Uses(Trees.instance(task)).scan(new TreePath(unit), null));
    }

    static boolean isSource(Path path) {
        return path.toString().endsWith(".java") && !path.endsWith("module-info.java");
    }

    @Override
    public Void scan(Tree tree, Void nothing) {
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree
                || tree instanceof MemberReferenceTree || tree instanceof NewClassTree) {
            TreePath use = new TreePath(getCurrentPath(), tree);
            Element element = trees.getElement(use);
            TreePath definition = element == null ? null : trees.getPath(element);
            if (definition != null) {
                boolean isWritten = end(definition) >= 0;
                System.out.println(place(use) + place(definition) + (isWritten && element instanceof ExecutableElement));
            }
        }
        return super.scan(tree, nothing);
    }

    long end(TreePath path) {
        return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf());
    }

    String place(TreePath path) {
        CompilationUnitTree unit = path.getCompilationUnit();
        long start = trees.getSourcePositions().getStartPosition(unit, path.getLeaf());
        return unit.getSourceFile().getName() + "\t" + unit.getLineMap().getLineNumber(Math.max(start, 0)) + "\t";
    }
}
