package dev.siafu.dataprep.columns;

import dev.siafu.core.Wording;
import dev.siafu.dataprep.source.ConvertOptions;
import dev.siafu.dataprep.source.GraphDraft;
import dev.siafu.dataprep.source.IdIndex;
import dev.siafu.dataprep.source.Input;
import dev.siafu.dataprep.table.Expectation;
import dev.siafu.dataprep.table.Header;
import dev.siafu.dataprep.table.NumberStyle;
import dev.siafu.dataprep.table.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins tables of vertices by id. Files with the same columns add vertices, files with other columns add to the same ones, and
 * one rule covers both: a vertex has one value in each column. The first pass finds the ids and the second collects the cells.
 */
public final class NodeTables {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum");

    private final GraphDraft graph;
    private final ConvertOptions options;
    private final List<NodeFile> files = new ArrayList<>();
    private final List<String> layoutLabels = new ArrayList<>();
    private Predicate<String> offeredAsFeature = _ -> true;
    private boolean asDgl;

    public NodeTables(GraphDraft graph) {
        this.graph = graph;
        this.options = graph.options();
    }

    /** The names that the flags lead a reader to expect in a header. */
    public static Expectation expectation(Expectation.Content content, ConvertOptions options) {
        Stream<String> single =
                Stream.of(options.id, options.splitColumn, options.splitBy).filter(Objects::nonNull);
        Stream<String> listed = Stream.of(
                        options.label, options.featureColumns, options.excludeColumns, options.categorical)
                .flatMap(List::stream);
        return new Expectation(content, Stream.concat(single, listed).toList(), options.nodesHeader, null);
    }

    public void add(Table table, @Nullable String id) {
        add(table, id, "");
    }

    /** For a table that holds labels and little else: if only one column could be the label, it is. */
    public void addLabels(Table table) {
        add(table, table.header().given() ? options.id : null, "label ");
        if (!files.isEmpty() && files.getLast().columns().size() == 1) {
            layoutLabels.addAll(files.getLast().columns().keySet());
        }
    }

    /** For a layout that fixes the label's column. */
    public void labelsAreIn(String column) {
        layoutLabels.add(column);
    }

    /** For when the features have a file of their own: other columns become features only if a flag names them. */
    public void offerAsFeatures(List<String> columns) {
        Set<String> keys = columns.stream().map(Header::key).collect(Collectors.toSet());
        offeredAsFeature = name -> keys.contains(Header.key(name));
    }

    /** DGL numbers vertices in the order of their ids, and writes lists without brackets. */
    public void readAsDgl() {
        asDgl = true;
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    public void read() {
        graph.follow(ConvertOptions.Group.NODE_COLUMNS);
        graph.follow(ConvertOptions.Group.FEATURES_AND_LABEL);
        Input first = files.getFirst().table().file();
        var schema = new NodeSchema(files);
        List<String> labelColumns =
                layoutLabels.stream().map(schema::resolve).distinct().toList();
        var roles = new Roles(schema, labelColumns, offeredAsFeature, options, graph.notes());
        var features = new TableFeatures(first, roles, asDgl, graph);
        IdIndex found = findIds(schema, features.surveys());
        IdIndex ids = asDgl ? IdOrder.sorted(found, first) : found;
        graph.setIds(first, ids);

        var texts = new HashMap<String, TextColumn>();
        Stream.of(
                        roles.labels().stream(),
                        roles.splitColumn().stream(),
                        roles.splitBy().stream(),
                        roles.masks().values().stream())
                .flatMap(names -> names)
                .forEach(name -> texts.put(name, new TextColumn(name)));
        collect(schema, ids, features.collectors(ids.size()), texts);

        features.finish(ids.size());
        List<TextColumn> labels = roles.labels().stream().map(texts::get).toList();
        graph.setLabels(new LabelColumns(ids.size(), asDgl ? "," : options.labelSeparator, graph.notes()).read(labels));
        var split = new SplitColumns(ids.size(), graph);
        roles.splitColumn().map(texts::get).ifPresent(split::readNames);
        roles.splitBy().map(texts::get).ifPresent(split::readOrder);
        roles.masks().forEach((set, name) -> split.readMask(Objects.requireNonNull(texts.get(name)), set));
    }

    private void add(Table table, @Nullable String id, String prefix) {
        if (table.header().width() == 0) {
            table.forEachRow(_ -> {}); // Either there is nothing, or this reports why the first row is unreadable.
            graph.notes().warn(table.file().fileName() + " is empty");
        } else {
            files.add(NodeFile.of(table, id, prefix, graph.notes()));
        }
    }

    private IdIndex findIds(NodeSchema schema, Map<String, NumberCells> surveys) {
        IdIndex known = graph.ids();
        IdIndex ids = known != null ? known : new IdIndex();
        for (NodeFile file : files) {
            List<NodeFile.Binding<NumberCells>> bindings = file.bind(schema, surveys);
            int before = ids.size();
            file.table().forEachRow(row -> {
                if (known != null && known.find(file.id(row)) == IdIndex.NOT_FOUND) {
                    throw row.refuse(
                            "there are no features for the id " + Wording.quote(file.id(row)),
                            "Add them, or remove the row");
                }
                ids.add(file.id(row), row);
                bindings.forEach(binding -> binding.taker().survey(row.cell(binding.column())));
            });
            String name = file.table().file().fileName();
            if (ids.size() > before && TOTAL.matcher(ids.id(ids.size() - 1)).matches()) {
                graph.notes()
                        .warn("the last row of %s was read as a vertex; remove it if it holds totals".formatted(name));
            }
            if (ids.size() > before
                    && !file.columns()
                            .keySet()
                            .equals(files.getFirst().columns().keySet())) {
                graph.notes()
                        .warn("%s adds %s that the files before it lack"
                                .formatted(name, Wording.count(ids.size() - before, "id")));
            }
            if (file.table().numbers() == NumberStyle.COMMA && !asDgl) {
                graph.notes().assumed("decimal commas in " + name);
            }
        }
        return ids;
    }

    private void collect(
            NodeSchema schema, IdIndex ids, Map<String, FeatureColumn> features, Map<String, TextColumn> texts) {
        for (NodeFile file : files) {
            List<NodeFile.Binding<Collector>> bindings = new ArrayList<>(file.<Collector>bind(schema, features));
            bindings.addAll(file.bind(schema, texts));
            NumberStyle style = asDgl ? NumberStyle.POINT : file.table().numbers();
            file.table().forEachRow(row -> {
                int vertex = ids.find(file.id(row));
                if (vertex == IdIndex.NOT_FOUND) {
                    throw row.refuse("this file changed while it was being read", "Convert it again");
                }
                for (NodeFile.Binding<Collector> binding : bindings) {
                    if (!binding.taker().put(vertex, row.cell(binding.column()), row, style)) {
                        throw row.refuse(
                                "the id %s was given before, with another value in column %s"
                                        .formatted(Wording.quote(file.id(row)), Wording.quote(binding.name())),
                                "Keep one of the rows");
                    }
                }
            });
        }
    }
}
