package dev.siafu.cli.dorylus;

import static dev.siafu.core.Wording.quote;

import dev.siafu.cli.train.SecondsConverter;
import dev.siafu.core.InputException;
import dev.siafu.core.Json;
import dev.siafu.core.Wording;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What both scripts take, from the data set on. */
final class Arguments {
    /** Adds each {@link Flag}. As in Dorylus, one may be repeated. Other words are left to {@link #checkedFlags}. */
    static final class Syntax implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            Stream.of(Flag.values()).map(Flag::option).forEach(command::addOption);
            command.parser().overwrittenOptionsAllowed(true).unmatchedArgumentsAllowed(true);
            return command;
        }
    }

    private static final List<String> BACKENDS = List.of("cpu", "lambda", "lambda-local");

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Parameters(index = "0+", paramLabel = "DATASET", description = "A folder in the file pool, or a path.")
    String dataset;

    @Option(
            names = "--filepool",
            paramLabel = "DIR",
            defaultValue = "${env:SIAFU_FILEPOOL:-/filepool}",
            description = "Where data sets are (default: SIAFU_FILEPOOL, or /filepool).")
    Path filepool;

    @Option(
            names = "--join-timeout",
            paramLabel = "TIME",
            converter = SecondsConverter.class,
            description = "How long to wait for the other nodes to start (default 2m).")
    double joinSeconds = 120;

    /** The flags that were given, spelled so that equal values are equal text. Refuses what is wrong with them alone. */
    Map<String, String> checkedFlags() {
        var flags = new TreeMap<String, String>();
        for (Flag flag : Flag.values()) {
            Object value = command.findOption(flag.names.getLast()).getValue();
            if (value != null) {
                flags.put(flag.names.getLast(), Json.MAPPER.valueToTree(value).asText());
            }
        }
        for (String word : command.commandLine().getUnmatchedArguments()) {
            String name = word.toLowerCase(Locale.ROOT);
            if (name.equals("gpu")) {
                throw new InputException(
                        "Siafu has no GPU backend", "Give cpu in place of " + word + ", or leave it out for Lambda");
            }
            if (!BACKENDS.contains(name)) {
                throw new InputException(
                        quote(word) + " is not a flag or a backend",
                        Wording.suggest(name.split("=", -1)[0], knownWords()));
            }
            flags.put(Flag.BACKEND.names.getLast(), name);
        }
        MergedConfig.check(flags);
        return flags;
    }

    Duration joinTimeout() {
        return Duration.ofMillis((long) (joinSeconds * 1000));
    }

    /** The same, for a node that this process starts. */
    List<String> words() {
        var words = new ArrayList<String>();
        checkedFlags().forEach((name, value) -> words.add(name + "=" + value));
        words.add("--join-timeout=" + (long) Math.ceil(joinSeconds) + "s");
        words.add(folder().toString());
        return words;
    }

    private List<String> knownWords() {
        return Stream.concat(
                        command.options().stream()
                                .filter(option -> !option.hidden() && !option.usageHelp())
                                .flatMap(option -> Stream.of(option.names())),
                        BACKENDS.stream())
                .toList();
    }

    /** A bare name is looked for in the file pool first. */
    Path folder() {
        Path pooled = filepool.resolve(dataset);
        boolean isPath = dataset.contains("/") || dataset.matches("\\.\\.?");
        boolean nearby = !Files.exists(pooled) && Files.exists(Path.of(dataset));
        return (isPath || nearby ? Path.of(dataset) : pooled).toAbsolutePath().normalize();
    }
}
