package oriel.flink;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the core out of the jar. */
final class NativeLibrary {
    private static boolean isLoaded;

    private NativeLibrary() {}

    /**
     * The JVM lets only one class loader have a given file, and Flink makes a loader for each job.
     * So each gets a copy of its own, which needs no name once it is mapped.
     */
    static synchronized void load(Path temporaryFolder) throws IOException {
        if (isLoaded) {
            return;
        }
        String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
        String name = System.mapLibraryName("oriel_jni");
        try (InputStream bytes = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
            if (bytes == null) {
                throw new OrielException(
                        "this jar has no native core for " + platform + "; build it there");
            }
            Path folder = Files.createTempDirectory(temporaryFolder, "oriel-");
            Path copy = folder.resolve(name).toAbsolutePath();
            try {
                Files.copy(bytes, copy);
                System.load(copy.toString());
            } finally {
                Files.deleteIfExists(copy);
                Files.delete(folder);
            }
        }
        isLoaded = true;
    }
}
