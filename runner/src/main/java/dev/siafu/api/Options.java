package dev.siafu.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.siafu.core.InputException;
import dev.siafu.core.Json;
import dev.siafu.core.Wording;
import dev.siafu.core.job.Settings;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a run, which start as the defaults of {@code siafu train}. Each method returns a changed copy. Ranges
 * are checked when a {@link Trainer} is made, all in one go.
 */
public final class Options {
    private final Settings settings;

    private Options(Settings settings) {
        this.settings = settings;
    }

    public static Options defaults() {
        return new Options(new Settings());
    }

    /** One of {@code gcn}, {@code sage}, {@code gat} and {@code mlp}. */
    public Options model(String name) {
        return with("model", name);
    }

    /** The width of each hidden layer. */
    public Options hidden(int... widths) {
        return with("hidden", Arrays.stream(widths).boxed().toList());
    }

    public Options epochs(int epochs) {
        return with("epochs", epochs);
    }

    public Options learningRate(double rate) {
        return with("lr", rate);
    }

    public Options seed(long seed) {
        return with("seed", seed);
    }

    /**
     * Any setting, by the name and in the form that it has under {@code settings} in a run's {@code summary.json}, as in
     * {@code with("weight_decay", 5e-4)} or {@code with("backend", "lambda-local")}.
     *
     * @param value null stands for none or automatic, where a setting has that as its default
     * @throws SiafuFailure if there is no such setting, or the value is not of its kind
     */
    public Options with(String name, @Nullable Object value) {
        return SiafuFailure.translating(() -> new Options(changed(name, value)));
    }

    private Settings changed(String name, @Nullable Object value) {
        ObjectNode defaults = Json.MAPPER.valueToTree(new Settings());
        if (!defaults.has(name)) {
            String nearest = Wording.nearest(name, defaults.propertyStream().map(Map.Entry::getKey));
            throw new InputException(
                    Wording.quote(name) + " is not a setting", "The nearest is " + Wording.quote(nearest));
        }
        var refusal = new InputException(
                name + " cannot be " + Wording.quote(String.valueOf(value)), "See 'siafu train --help' for its values");
        try {
            ObjectNode all = Json.MAPPER.valueToTree(settings);
            all.set(name, Json.MAPPER.valueToTree(value));
            if (value == null && !defaults.get(name).isNull()) {
                throw refusal;
            }
            return Json.parseStrictly(all, Settings.class);
        } catch (IllegalArgumentException _) {
            throw refusal;
        }
    }

    Settings settings() {
        return settings.copy();
    }
}
