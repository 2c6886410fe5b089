package dev.siafu.dataprep.table;

import dev.siafu.core.Wording;
import dev.siafu.dataprep.source.ConvertOptions;
import dev.siafu.dataprep.source.Input;
import dev.siafu.dataprep.source.Notes;
import java.util.function.Consumer;

/** Delimited text. Its encoding, separator, header and style of numbers are worked out from its first rows. */
final class TextTable implements Table {
    private final TextFile text;
    private final Notes notes;
    private final Sample sample;
    private final HeaderFinder.Start start;
    private final NumberStyle numbers;
    private final boolean numberedRows;
    private final boolean spacedEdges;

    TextTable(Input file, Expectation expected, ConvertOptions options, Notes notes) {
        this.notes = notes;
        text = TextFile.of(file, options.charset, notes);
        sample = options.separator != null
                ? new Sample(text, options.separator)
                : Sample.withBestSeparator(text, expected.content() == Expectation.Content.LABELS);
        spacedEdges = expected.content() == Expectation.Content.EDGES && Character.isWhitespace(sample.separator());
        refuseJson(sample);
        start = new HeaderFinder(sample, expected).find(notes);
        var data = sample.rows().stream()
                .filter(row -> row.line() > start.lastLine())
                .toList();
        numberedRows = !data.isEmpty() && data.stream().allMatch(row -> NumberStyle.looksNumeric(row.cell(0)));
        numbers = switch (options.decimal) {
            case POINT -> NumberStyle.POINT;
            case COMMA -> NumberStyle.COMMA;
            case null -> NumberStyle.of(data);
        };
    }

    @Override
    public Input file() {
        return text.input();
    }

    @Override
    public Header header() {
        return start.header();
    }

    @Override
    public NumberStyle numbers() {
        return numbers;
    }

    @Override
    public void forEachLine(Consumer<Row> visitor) {
        Tokenizer.read(text, sample.separator(), row -> {
            if (row.line() > start.lastLine() && !isComment(row) && !repeatsHeader(row)) {
                checkWidth(row);
                visitor.accept(row);
            }
            return true;
        });
    }

    /** An id may start with {@code #}, so a marked row is a comment only if something else says so. */
    private boolean isComment(Row row) {
        if (!Sample.isMarked(row)) {
            return false;
        }
        boolean prose = row.cell(0).length() == 1 || " #%`".indexOf(row.cell(0).charAt(1)) >= 0;
        boolean comment = prose || numberedRows || !sample.fits(row);
        if (comment && sample.fits(row) && row.line() > sample.rows().getFirst().line()) {
            notes.leftOut("comment lines among the rows of " + file().fileName());
        }
        return comment;
    }

    /** As in files that were joined end to end. */
    private boolean repeatsHeader(Row row) {
        boolean repeats =
                header().given() && header().width() > 1 && row.cells().equals(header().names());
        if (repeats) {
            notes.leftOut("repeats of the header in " + file().fileName());
        }
        return repeats;
    }

    private void checkWidth(Row row) {
        if ((sample.fits(row) && (header().given() || row.extent() <= sample.extent())) || row.isBlank()) {
            return;
        }
        if (spacedEdges && NumberStyle.isDigits(row.cell(0)) && NumberStyle.isDigits(row.cell(1))) {
            notes.leftOut("whatever follows the two endpoints on the lines of " + file().fileName());
            return;
        }
        throw row.refuse(
                "this row has %s, and the others have %d"
                        .formatted(Wording.count(row.cells().size(), "cell"), sample.width()),
                "Complete or remove the row, or put a cell that holds the separator in quotes");
    }

    private static void refuseJson(Sample sample) {
        for (Row first : sample.lines().stream().limit(1).toList()) {
            if (first.cell(0).matches("(?s)\\[?\\{(\".*)?|\\[|<[?!a-z].*>")) {
                throw first.refuse("this is JSON, XML or HTML, where a table is needed", "Save it as CSV or Parquet");
            }
        }
    }
}
