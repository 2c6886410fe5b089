package dev.siafu.cli.cluster;

import dev.siafu.aws.ClusterStack;
import dev.siafu.core.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every cluster command: which stack, in whose account. */
final class StackFlags {
    private static final String DEFAULT_STACK = "siafu-cluster";

    @Option(names = "--cluster", paramLabel = "FILE", description = "The cluster file (default cluster.yaml).")
    @Nullable
    Path path;

    @Option(
            names = "--stack",
            paramLabel = "NAME",
            description = "The CloudFormation stack (default: the cluster file's, else " + DEFAULT_STACK + ").")
    @Nullable
    String stack;

    @Option(
            names = "--region",
            paramLabel = "REGION",
            description = "Default: the cluster file's, else AWS's usual settings.")
    @Nullable
    String region;

    @Option(names = "--profile", paramLabel = "NAME", description = "Default: AWS's usual settings.")
    @Nullable
    String profile;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    ClusterFileEditor file() {
        return new ClusterFileEditor(path != null ? path : Path.of("cluster.yaml"));
    }

    /** For a stack that should exist. A file that is mistyped, or lists other hosts, must not lead to the default stack. */
    ClusterStack openExisting() {
        ClusterFileEditor file = file();
        if (path != null) {
            file.checkExists();
        }
        if (Files.exists(file.path()) && orInFile(stack, "stack").isEmpty()) {
            throw new InputException(file.path(), "this file names no stack", "Pass --stack, or another --cluster");
        }
        return open();
    }

    ClusterStack open() {
        return new ClusterStack(
                orInFile(stack, "stack").orElse(DEFAULT_STACK),
                orInFile(region, "region").orElse(null),
                profile);
    }

    private Optional<String> orInFile(@Nullable String flag, String key) {
        return Optional.ofNullable(flag).or(() -> file().text(key));
    }
}
