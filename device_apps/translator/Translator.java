import com.googlecode.d2j.Method;
import com.googlecode.d2j.dex.BaseDexExceptionHandler;
import com.googlecode.d2j.dex.Dex2jar;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * usage: Translator FAILED.txt [IN.dex OUT.jar]...
 *
 * <p>Turns dex files into class files with dex2jar, and lists the classes that have a method which it could not.
 */
public final class Translator extends BaseDexExceptionHandler {
    private final Set<String> failed = new TreeSet<>();

    public static void main(String[] arguments) throws IOException {
        Translator handler = new Translator();
        for (int at = 1; at < arguments.length; at += 2) {
            byte[] dex = Files.readAllBytes(Paths.get(arguments[at]));
            Path jar = Paths.get(arguments[at + 1]);
            Dex2jar.from(dex).withExceptionHandler(handler).skipDebug(false).dontSanitizeNames(true).to(jar);
            nameSourceFiles(dex, jar);
        }
        Files.write(Paths.get(arguments[0]), handler.failed);
    }

    /** dex2jar keeps the lines, and drops the file that they are in. */
    private static void nameSourceFiles(byte[] dex, Path jar) throws IOException {
        DexFileNode classes = new DexFileNode();
        new DexFileReader(dex).accept(classes, DexFileReader.SKIP_CODE);
        try (FileSystem files = FileSystems.newFileSystem(jar, (ClassLoader) null)) {
            for (DexClassNode type : classes.clzs) {
                Path file = files.getPath(entryOf(type.className));
                if (type.source == null || !Files.exists(file)) continue;
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(Files.readAllBytes(file)).accept(writer, 0);
                writer.visitSource(type.source, null);
                Files.write(file, writer.toByteArray());
            }
        }
    }

    private static String entryOf(String descriptor) {
        return descriptor.substring(1, descriptor.length() - 1) + ".class";
    }

    @Override
    public void handleFileException(Exception error) {
        throw new IllegalStateException(error);
    }

    @Override
    public void handleMethodTranslateException(Method method, DexMethodNode node, MethodVisitor code, Exception error) {
        failed.add(entryOf(method.getOwner()));
        super.handleMethodTranslateException(method, node, code, error);
    }
}
