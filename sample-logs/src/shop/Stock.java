package shop;

import java.util.function.IntToLongFunction;

/** Three jobs, each with one problem. docs/slow-loop.md, docs/allocation.md and docs/warm-up.md work on them. */
public class Stock {
    record Money(long cents) {
        Money plus(long more) { return new Money(cents + more); }
    }

    static int sell(int[] stock, int[] sold) {
        for (int i = 0; i < stock.length; i++) {
            if (sold[i] != 0)
                stock[i] -= sold[i];
        }
        return stock[0];
    }

    static long value(int[] prices) {
        Money total = new Money(0);
        for (int price : prices) total = total.plus(price);
        return total.cents();
    }

    static String label(int item) {
        return String.format("item %06d costs %,d", item, 7 * item).replaceAll("\\s+", "_");
    }

    static void time(int batches, int calls, IntToLongFunction job) {
        long sum = 0;
        for (int batch = 1; batch <= batches; batch++) {
            long start = System.nanoTime();
            for (int call = 0; call < calls; call++) {
                sum += job.applyAsLong(call);
            }
            System.out.print((System.nanoTime() - start) / 1_000_000 + " ms  ");
        }
        System.out.println("(sum " + sum + ")");
    }

    public static void main(String[] args) {
        int[] stock = new int[1000];
        int[] numbers = new int[1000];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = i % 4;
        }
        switch (args.length == 1 ? args[0] : "") {
            case "sell" -> time(3, 600_000, call -> sell(stock, numbers));
            case "value" -> time(3, 80_000, call -> value(numbers));
            case "label" -> time(8, Integer.getInteger("labels", 100_000), call -> label(call).length());
            default -> System.err.println("Usage: java shop.Stock sell|value|label");
        }
    }
}
