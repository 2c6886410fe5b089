package dev.siafu.runner.remote;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One host, as the user's own {@code ssh} reaches it. Their configuration applies, except that nothing is ever asked
 * and the host's key must be known.
 *
 * @param target {@code user@host}, an alias, or {@code ssh://user@host:port}
 */
public record Ssh(String target, @Nullable Path identityFile) {
    private static final List<String> OPTIONS = List.of(
            "BatchMode=yes",
            "StrictHostKeyChecking=yes",
            "ConnectTimeout=10",
            "ServerAliveInterval=5",
            "ServerAliveCountMax=3",
            "LogLevel=ERROR");

    /** A local command that runs these words there, in the login's home folder, each as the text that it is. */
    public List<String> command(List<String> words) {
        // Ctrl-C reaches the terminal's whole group, and the connection must last while the run winds up.
        var command = new ArrayList<>(List.of("sh", "-c", "trap '' INT; exec ssh \"$@\"", "ssh", "-T"));
        OPTIONS.forEach(option -> command.addAll(List.of("-o", option)));
        if (identityFile != null) {
            command.addAll(List.of("-i", identityFile.toString()));
        }
        command.addAll(List.of("--", target, words.stream().map(Ssh::quote).collect(joining(" "))));
        return command;
    }

    /** So that a shell takes it as one word, and as it is. */
    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    @Override
    public String toString() {
        return target;
    }
}
