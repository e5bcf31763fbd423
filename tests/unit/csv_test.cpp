#include <chessrl/core/detail/csv.hpp>

#include <sstream>

#include "support.hpp"

namespace chessrl {
namespace {

using CsvRows = std::vector<std::vector<std::string>>;

CsvRows csv_rows(std::string_view text) {
    CsvRows rows;
    CsvReader reader(text);
    for (CsvRecord record; reader.next(record);) rows.push_back(record.fields);
    return rows;
}

TEST(Csv, ReadsWhatSpreadsheetsSave) {
    EXPECT_EQ(csv_rows("\xEF\xBB\xBF\"a,b\",\"say \"\"x\"\"\",\r\n\r\n\"two\r\nlines\", \"1,736\",5\" disk"),
              (CsvRows{{"a,b", "say \"x\"", ""}, {""}, {"two\r\nlines", "1,736", "5\" disk"}}));
    EXPECT_EQ(csv_rows("Title, with a comma\r1;0,5\ra\t1,736\tb\r"),
              (CsvRows{{"Title", " with a comma"}, {"1", "0,5"}, {"a", "1,736", "b"}}));
}

TEST(Csv, TellsWhereARecordLiesAndWhetherItIsWhole) {
    CsvReader reader("\xEF\xBB\xBFx,y\r\n\"1\n2\",3\n4,\"5");
    CsvRecord record;
    for (const auto& [line, bytes, whole] : {std::tuple{1U, 8U, true}, {2U, 8U, true}, {4U, 4U, false}}) {
        ASSERT_TRUE(reader.next(record));
        EXPECT_EQ(record.line, line);
        EXPECT_EQ(record.bytes, bytes);
        EXPECT_EQ(record.has_line_end, whole);
        EXPECT_EQ(record.has_open_quote, !whole);
    }
    EXPECT_FALSE(reader.next(record));
}

TEST(Csv, RefusesLongRecordsAndUtf16) {
    CsvRecord record;
    EXPECT_THROW(CsvReader("\"never closed\n1,2\n", 10).next(record), Error);
    EXPECT_THROW(CsvReader("\xFF\xFEx").next(record), Error);
}

TEST(Csv, TextIsNeverAFormula) {
    for (const std::string formula : {"=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t=1"})
        EXPECT_EQ(not_a_formula(formula), "'" + formula);
    for (const std::string plain : {"", "-1", "-1e-3", "a=1"}) EXPECT_EQ(not_a_formula(plain), plain);
}

TEST(Csv, ReadsBackAnyFieldsThatItWrote) {
    Random random(1);
    CsvRows rows(20000);  // several blocks of the stream
    std::string text;
    for (auto& row : rows) {
        row.resize(1 + random.below(4));
        for (std::string& field : row) {
            for (auto left = random.below(5); left > 0; --left) field += "a \",;\t\r\n"[random.below(8)];
            text += csv_field(field) + (&field == &row.back() ? "\r\n" : ",");
        }
    }
    std::istringstream in(text);
    CsvReader reader(in);
    CsvRows read;
    std::size_t bytes = 0;
    for (CsvRecord record; reader.next(record); bytes += record.bytes) read.push_back(record.fields);
    EXPECT_EQ(read, rows);
    EXPECT_EQ(bytes, text.size());
}

}  // namespace
}  // namespace chessrl
