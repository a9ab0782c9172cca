package shop;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** A service that prices orders. docs/slow-service.md and docs/regression.md work on it. */
public class Orders {
    interface Discount {
        int apply(int cents);
    }

    record None() implements Discount {
        public int apply(int cents) { return cents; }
    }

    record Coupon(int off) implements Discount {
        public int apply(int cents) { return cents - off; }
    }

    record Half() implements Discount {
        public int apply(int cents) { return cents / 2; }
    }

    record Item(int cents, Discount discount) {}

    static final Discount[] DISCOUNTS = {new None(), new Coupon(50)};

    static MethodHandle taxRule = find("standardTax");

    static MethodHandle find(String name) {
        try {
            return MethodHandles.lookup().findStatic(Orders.class, name, MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(name, e);
        }
    }

    static int standardTax(int cents) {
        return cents / 5;
    }

    static long price(Item[] order) throws Throwable {
        long total = 0;
        for (Item item : order) {
            int cents = item.discount().apply(item.cents());
            int tax = (int) taxRule.invokeExact(cents);
            total += cents + tax;
        }
        return total;
    }

    public static void main(String[] args) throws Throwable {
        Item[] order = new Item[60];
        for (int i = 0; i < order.length; i++) {
            order[i] = new Item(100 + 37 * i, DISCOUNTS[i % DISCOUNTS.length]);
        }
        int requests = Integer.getInteger("requests", 4_000_000);
        long start = System.nanoTime();
        long sum = 0;
        for (int request = 0; request < requests; request++) {
            sum += price(order);
        }
        System.out.println(sum + " cents in " + (System.nanoTime() - start) / 1_000_000 + " ms");
    }
}
