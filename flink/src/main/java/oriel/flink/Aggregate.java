package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.Objects;

/**
 * One of oriel's built-in aggregates. Each skips the records in which its field has no value. Over
 * no values the counts are 0, and the others null.
 *
 * @param <T> the type of the records
 */
public final class Aggregate<T> implements Serializable {
    private static final long serialVersionUID = 1;

    // The codes of oriel_aggregate, and the binding's own for the percentile.
    private static final int COUNT = 1;
    private static final int SUM = 2;
    private static final int WRAPPING_SUM = 3;
    private static final int MIN = 4;
    private static final int MAX = 5;
    private static final int AVG = 6;
    private static final int STDDEV_SAMP = 7;
    private static final int STDDEV_POP = 8;
    private static final int VAR_SAMP = 9;
    private static final int VAR_POP = 10;
    private static final int FIRST_VALUE = 11;
    private static final int LAST_VALUE = 12;
    private static final int COUNT_DISTINCT = 13;
    private static final int APPROX_COUNT_DISTINCT = 14;
    private static final int APPROX_PERCENTILE = -1;

    final int code;
    final Field<T> field;
    final Column.Type resultType;
    final double fraction;

    private Aggregate(int code, Field<T> field, Column.Type resultType, double fraction) {
        this.code = code;
        this.field = field;
        this.resultType = resultType;
        this.fraction = fraction;
    }

    /** The number of records, as a long. */
    public static <T> Aggregate<T> count() {
        return new Aggregate<>(COUNT, null, Column.Type.LONG, 0);
    }

    /** The number of values, as a long. */
    public static <T> Aggregate<T> count(Field<T> field) {
        return counting(COUNT, field);
    }

    public static <T> Aggregate<T> countDistinct(Field<T> field) {
        return counting(COUNT_DISTINCT, field);
    }

    /** With a standard error of 0.81%, in at most 16 KiB. */
    public static <T> Aggregate<T> approxCountDistinct(Field<T> field) {
        return counting(APPROX_COUNT_DISTINCT, field);
    }

    /** Of the field's type. A total of longs past 64 bits fails the job. */
    public static <T> Aggregate<T> sum(Field<T> field) {
        return ofItsType(SUM, numeric("sum", field));
    }

    /** Like {@link #sum}, but a total of longs wraps around, as Java's and Flink's do. */
    public static <T> Aggregate<T> wrappingSum(Field<T> field) {
        return ofItsType(WRAPPING_SUM, numeric("wrappingSum", field));
    }

    /** Of the field's type. Strings are ordered as by compareTo, and NaN is above all numbers. */
    public static <T> Aggregate<T> min(Field<T> field) {
        return ofItsType(MIN, field);
    }

    public static <T> Aggregate<T> max(Field<T> field) {
        return ofItsType(MAX, field);
    }

    /** Of the field's type, by the order of arrival. */
    public static <T> Aggregate<T> firstValue(Field<T> field) {
        return ofItsType(FIRST_VALUE, field);
    }

    public static <T> Aggregate<T> lastValue(Field<T> field) {
        return ofItsType(LAST_VALUE, field);
    }

    /** A double, as are all that follow. */
    public static <T> Aggregate<T> avg(Field<T> field) {
        return statistic(AVG, numeric("avg", field));
    }

    public static <T> Aggregate<T> stddevSamp(Field<T> field) {
        return statistic(STDDEV_SAMP, numeric("stddevSamp", field));
    }

    public static <T> Aggregate<T> stddevPop(Field<T> field) {
        return statistic(STDDEV_POP, numeric("stddevPop", field));
    }

    public static <T> Aggregate<T> varSamp(Field<T> field) {
        return statistic(VAR_SAMP, numeric("varSamp", field));
    }

    public static <T> Aggregate<T> varPop(Field<T> field) {
        return statistic(VAR_POP, numeric("varPop", field));
    }

    /** The value of rank floor(fraction * (count - 1)), to within 1% of itself. */
    public static <T> Aggregate<T> approxPercentile(Field<T> field, double fraction) {
        checkArgument(
                fraction >= 0 && fraction <= 1,
                "oriel: approxPercentile has the fraction %s; expected 0 to 1",
                fraction);
        return new Aggregate<>(
                APPROX_PERCENTILE,
                numeric("approxPercentile", field),
                Column.Type.DOUBLE,
                fraction);
    }

    private static <T> Aggregate<T> counting(int code, Field<T> field) {
        return new Aggregate<>(code, Objects.requireNonNull(field), Column.Type.LONG, 0);
    }

    private static <T> Aggregate<T> ofItsType(int code, Field<T> field) {
        return new Aggregate<>(code, field, field.type(), 0);
    }

    private static <T> Aggregate<T> statistic(int code, Field<T> field) {
        return new Aggregate<>(code, field, Column.Type.DOUBLE, 0);
    }

    private static <T> Field<T> numeric(String name, Field<T> field) {
        checkArgument(
                field.type() != Column.Type.STRING,
                "oriel: %s needs a field of longs or doubles, and not of strings",
                name);
        return field;
    }
}
