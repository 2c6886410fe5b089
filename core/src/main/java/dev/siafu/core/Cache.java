package dev.siafu.core;

import java.nio.file.Path;

/** Where Siafu keeps what it can make again: converted data sets, shards and unpacked native libraries. */
public final class Cache {
    private Cache() {}

    /** A folder under {@code $SIAFU_CACHE}, else {@code $XDG_CACHE_HOME/siafu}, else {@code ~/.cache/siafu}. */
    public static Path folder(String name) {
        String own = System.getenv("SIAFU_CACHE");
        if (own != null && !own.isEmpty()) {
            return Path.of(own, name);
        }
        String shared = System.getenv("XDG_CACHE_HOME");
        if (shared != null && !shared.isEmpty()) {
            return Path.of(shared, "siafu", name);
        }
        return Home.ofUser().resolve(".cache", "siafu", name);
    }
}
