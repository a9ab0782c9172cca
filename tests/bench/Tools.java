import java.io.PrintWriter;
import java.io.Writer;
import java.util.spi.ToolProvider;

/** Runs several of the JDK's tools in one JVM, which under -Xcomp makes a large, real log. Takes the samples' folder. */
public class Tools {
    public static void main(String[] args) {
        String sources = args[0] + "/src";
        run("javac", "-Xlint:all", "-d", "classes", "-sourcepath", sources, sources + "/demo/Tour.java");
        run("javadoc", "-private", "-use", "-linksource", "-d", "api", "-sourcepath", sources, "demo");
        run("jdeps", "-verbose", "classes");
        run("javap", "-v", "-p", "java.util.concurrent.ConcurrentHashMap");
        run("jar", "--create", "--file", "demo.jar", "-C", "classes", ".");
        run("jlink", "--add-modules", "java.base", "--strip-java-debug-attributes", "--output", "image");
    }

    private static void run(String tool, String... arguments) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        ToolProvider.findFirst(tool).orElseThrow().run(nowhere, nowhere, arguments);
    }
}
