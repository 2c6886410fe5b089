package dev.siafu.runner.predict;

import static dev.siafu.core.Wording.count;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.siafu.aws.S3Folder;
import dev.siafu.coordinator.output.RunOutputs;
import dev.siafu.coordinator.output.SavedEmbedding;
import dev.siafu.coordinator.output.StoredSummary;
import dev.siafu.coordinator.output.Summary;
import dev.siafu.core.InputException;
import dev.siafu.core.Json;
import dev.siafu.core.dataset.Dataset;
import dev.siafu.core.job.AwsAccess;
import dev.siafu.core.job.Job;
import dev.siafu.core.job.Settings;
import dev.siafu.core.job.SourceSettings;
import dev.siafu.core.model.Model;
import dev.siafu.core.model.ModelFile;
import dev.siafu.core.model.SavedModel;
import dev.siafu.core.plan.Plan;
import dev.siafu.core.task.Metric;
import dev.siafu.core.task.Task;
import dev.siafu.core.task.Threshold;
import dev.siafu.core.task.VertexTask;
import dev.siafu.core.tensor.DenseEngine;
import dev.siafu.core.tensor.Matrix;
import dev.siafu.dataprep.Datasets;
import dev.siafu.dataprep.source.FeatureEncoding;
import dev.siafu.runner.host.SchemaCheck;
import dev.siafu.runner.storage.S3Data;
import dev.siafu.runner.storage.TaskData;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's saved model, ready to score the graph that it was trained on or another with the same features. */
public final class Predictor {
    /**
     * What {@link #predict} has written.
     *
     * @param unseenVertices those of the graph without a learned embedding, which got zeros; 0 if the model has none
     * @param guardedCells the cells of CSV that got an apostrophe so as not to be read as formulas
     * @param warnings how the graph differs from that of the training, where that may be a mistake or has a cost
     * @param figures for {@code all} scored vertices that have a label, and for those of each split; empty if none has one
     */
    public record Result(
            int vertices,
            int unseenVertices,
            long guardedCells,
            List<String> warnings,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, LabelledFigures> figures) {}

    /**
     * What to predict. With none of the first three, it is all that training scored.
     *
     * @param ids a text file that names the only vertices to score, or the only sources for {@code top}
     * @param pairs a table of pairs to score
     * @param top how many new edges to find for each source
     * @param threshold in place of the model's
     */
    public record Query(
            @Nullable Path ids,
            @Nullable Path pairs,
            @Nullable Integer top,
            @Nullable Double threshold) {
        public static final Query ALL = new Query(null, null, null);

        public Query(@Nullable Path ids, @Nullable Path pairs, @Nullable Integer top) {
            this(ids, pairs, top, null);
        }
    }

    private final Path run;
    private final AwsAccess aws;
    private final Path modelFile;
    private final SavedModel model;
    private final StoredSummary summary;
    private final FeatureEncoding encoding;

    public Predictor(Path run) {
        this(run, Settings.DEFAULTS.aws());
    }

    /**
     * @param aws what differs from the profile and region of the training
     * @throws InputException if the folder holds no model of ours
     */
    public Predictor(Path run, AwsAccess aws) {
        this.aws = aws;
        this.run = run;
        this.modelFile = RunOutputs.find(run, RunOutputs.MODEL);
        if (!Files.isRegularFile(modelFile)) {
            throw new InputException(
                    run,
                    "this is not a run folder with a " + RunOutputs.MODEL,
                    "Give the --out of a run of 'siafu train'");
        }
        this.model = ModelFile.describe(modelFile);
        this.summary = StoredSummary.read(run);
        this.encoding = Json.MAPPER.convertValue(model.encoding(), FeatureEncoding.class);
    }

    /** How tables became features in training. As {@code ConvertOptions.like} it encodes other tables the same way. */
    public FeatureEncoding encoding() {
        return encoding;
    }

    /** The figures that its task has, in their order. */
    public List<Metric> metrics(Dataset dataset) {
        try (var whole = new UnlabelledShard(dataset, model, new ScoredVertices.All(0))) {
            return Task.of(whole.facts(), model.settings()).metrics();
        }
    }

    /** Opens whatever {@code train} would. If that has to be converted, its tables are encoded as in training. */
    public Dataset open(String nameOrPath) {
        return S3Folder.isUri(nameOrPath)
                ? S3Data.openWhole(nameOrPath, aws.over(summary.aws()))
                : Datasets.open(
                        nameOrPath,
                        encoding.columns().isEmpty() ? null : encoding,
                        model.targets().count() > 0,
                        new SourceSettings(summary.source().undirected(), 0));
    }

    /** Opens the data set of the training, if it is still where it was, or else converts its source again. */
    public Dataset openTrainingData() {
        Summary.Data data = summary.dataset();
        Dataset dataset = S3Folder.isUri(data.folder()) || Dataset.isDataset(Path.of(data.folder()))
                ? open(data.folder())
                : convertAgain(data.source());
        if (dataset != null) {
            if (dataset.facts().id().equals(data.id())) {
                return dataset;
            }
            dataset.close();
        }
        throw new InputException(
                Objects.requireNonNullElse(data.source(), data.folder())
                        + ": the data set that the run trained on is gone, or has changed",
                "Name one with --dataset, which takes the files that 'train' was given");
    }

    /** The source is an absolute path, or the name of a known data set. */
    private @Nullable Dataset convertAgain(@Nullable String source) {
        if (source == null || (Path.of(source).isAbsolute() && !Files.exists(Path.of(source)))) {
            return null;
        }
        return TaskData.open(source, summary.source().appliedTo(model.settings()));
    }

    /** Scores every vertex. */
    public Result predict(Dataset dataset, Path out, @Nullable Path embeddings, boolean force) {
        return predict(dataset, Query.ALL, out, embeddings, force);
    }

    /**
     * Writes the predictions to {@code out}, as CSV or Parquet by its ending.
     *
     * @param embeddings where to write the output of the last hidden layer, or for links the rows that score them
     * @param force whether to replace files that exist
     * @throws InputException if the features are not those of the training
     */
    public Result predict(Dataset dataset, Query query, @Nullable Path out, @Nullable Path embeddings, boolean force) {
        TableFile scores = out == null ? null : TableFile.at(out, force);
        TableFile hidden = embeddings == null ? null : TableFile.at(embeddings, force);
        checkFiles(query, scores, hidden);
        var warnings = new ArrayList<>(SchemaCheck.features(model, run, dataset));
        boolean ofLinks = model.settings().architecture().task() == Settings.TaskType.LINK;
        if (!ofLinks && (query.pairs() != null || query.top() != null)) {
            throw new InputException(
                    run,
                    "--pairs and --top need a model of links, and this one scores vertices",
                    "Train one with --task link");
        }
        LinkQuery links = ofLinks ? new LinkQuery(query, scores != null, dataset, warnings::add) : null;
        ScoredVertices scored = links != null
                ? new ScoredVertices.All(dataset.facts().vertices())
                : ScoredVertices.of(dataset, model.types().labelled(), query.ids(), warnings::add);
        Settings settings = withThreshold(query.threshold());
        warnings.addAll(Drift.warnings(model, encoding, dataset.targets()));
        var figures = new LinkedHashMap<String, LabelledFigures>();
        IntFunction<String> idOfRow = row -> dataset.id(scored.positionOf(row));
        try (var whole = new UnlabelledShard(dataset, model, scored);
                Arena mapping = Arena.ofShared()) {
            // The engine goes by the number of vertices that are scored, and not by the size of the graph.
            Job job = Job.toPredict(whole.facts(), settings.with("dense", DenseEngine.bestFor(scored.count())));
            int width = job.settings().architecture().embeddingWidth();
            SavedEmbedding learned = width == 0
                    ? null
                    : SavedEmbedding.open(
                            run, model.embeddingId(), width, model.types(), model.sources(), dataset, mapping);
            var scorer = new Scorer(job, whole, modelFile, learned);
            ToLongFunction<Matrix> writeRows =
                    rows -> hidden == null ? 0 : hidden.write(EmbeddingRows.of(dataset, scored, rows));
            long guarded;
            if (links != null) {
                guarded = scorer.logits(rows -> writeRows.applyAsLong(rows)
                        + (scores == null ? 0 : scores.write(links.answer(job, whole, rows))));
            } else {
                guarded = hidden == null ? 0 : scorer.hiddenRows(writeRows);
                guarded += scores == null
                        ? 0
                        : scorer.logits(rows -> {
                            figures.putAll(
                                    new LabelScorer(dataset.targets(), model).score(job, scored, rows, warnings::add));
                            return scores.write(((VertexTask) job.task()).predictions(idOfRow, rows));
                        });
            }
            int unseen = learned == null ? 0 : learned.unseen();
            if (unseen > 0) {
                warnings.add(count(unseen, "vertex") + " had no learned embedding, and got zeros");
            }
            return new Result(scored.count(), unseen, guarded, List.copyOf(warnings), figures);
        }
    }

    private Settings withThreshold(@Nullable Double threshold) {
        if (threshold == null) {
            return model.settings();
        }
        if (model.settings().learning().positiveClass() == null) {
            throw new InputException(
                    run,
                    "--threshold needs a model of two classes that names its positive one",
                    "Leave it out, or train such a model");
        }
        if (!(threshold >= 0 && threshold <= 1)) {
            throw new InputException("--threshold is " + threshold, "Give a probability from 0 to 1");
        }
        return model.settings().with("threshold", new Threshold(threshold).toString());
    }

    private static void checkFiles(Query query, @Nullable TableFile scores, @Nullable TableFile hidden) {
        if (scores == null && (hidden == null || query.pairs() != null || query.top() != null)) {
            throw new InputException("predict does not know where to write", "Give a .csv or .parquet file as --out");
        }
        if (hidden != null && scores != null && hidden.isAt(scores.path())) {
            throw new InputException(scores.path(), "--out and --embeddings are the same file", "Give each its own");
        }
        for (Path input :
                Stream.of(query.ids(), query.pairs()).filter(Objects::nonNull).toList()) {
            if ((scores != null && scores.isAt(input)) || (hidden != null && hidden.isAt(input))) {
                throw new InputException(
                        input, "the output would replace this file of ids", "Write it to another file");
            }
        }
    }

    /** Runs a pass, and lends what it reported to a writer. */
    private record Scorer(
            Job job,
            UnlabelledShard whole,
            Path modelFile,
            @Nullable SavedEmbedding learned) {
        long logits(ToLongFunction<Matrix> write) {
            return pass(
                    Model.compileToPredict(job, whole.scored().planned(), false),
                    job.task().outputWidth(),
                    write);
        }

        long hiddenRows(ToLongFunction<Matrix> write) {
            return pass(
                    Model.compileToPredict(job, whole.scored().planned(), true),
                    job.settings().architecture().hidden().getLast(),
                    write);
        }

        private long pass(Plan compiled, int width, ToLongFunction<Matrix> write) {
            Plan plan = learned == null ? compiled : compiled.withEmbeddingFrom(learned);
            try (Arena memory = Arena.ofShared()) {
                Matrix reported = Matrix.allocate(memory, whole.scored().count(), width);
                PredictionPass.run(job, plan, whole, ModelFile.readWeights(modelFile, plan), reported);
                return write.applyAsLong(reported);
            }
        }
    }
}
