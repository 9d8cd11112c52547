import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Prints the mappings of its process. */
public final class Maps {
    public static void main(String[] arguments) throws IOException {
        for (String line : Files.readAllLines(Paths.get("/proc/self/maps"))) System.out.println(line);
    }
}
