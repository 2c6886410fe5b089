package dev.siafu.core;

import java.net.URI;
import java.nio.file.Path;

/** Where Siafu's own files are: a checkout, or an unpacked archive. The two agree on the paths below. */
public final class Home {
    public static final String PROPERTY = "siafu.home";

    private Home() {}

    /** The launcher says where. A program that uses the API has this class from the archive's {@code lib}. */
    public static Path folder() {
        String given = System.getProperty(PROPERTY);
        if (given != null) {
            return Path.of(given).toAbsolutePath();
        }
        var jar = Home.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(URI.create(jar.toString())).resolve("../..").normalize();
    }

    /** Not Siafu's, but the user's. A shell goes by {@code HOME}, which Java's own property ignores. */
    public static Path ofUser() {
        return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    }

    public static Path launcher() {
        return folder().resolve("bin/siafu");
    }

    /** The architecture is {@code x86_64} or {@code arm64}. */
    public static Path functionZip(String architecture) {
        return folder().resolve("infra/function/siafu-function-" + architecture + ".zip");
    }
}
