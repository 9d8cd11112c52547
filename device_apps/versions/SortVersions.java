import java.util.Arrays;
import java.util.Comparator;
import org.apache.maven.artifact.versioning.ComparableVersion;

/** Runs on the host. Prints the versions that it is given, oldest first, as Maven orders them. */
public final class SortVersions {
    private SortVersions() {}

    public static void main(String[] versions) {
        Arrays.sort(versions, Comparator.comparing(ComparableVersion::new));
        for (String version : versions) System.out.println(version);
    }
}
