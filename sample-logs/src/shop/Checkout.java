package shop;

import java.util.Random;

/** Prices baskets for a few seconds. One call takes much of the time, though its callees do next to nothing. */
public class Checkout {
    interface Discount {
        int apply(int cents);
    }

    static final Discount[] DISCOUNTS = {
        cents -> cents, cents -> cents - 50, cents -> cents - cents / 8, cents -> cents / 2
    };

    static final class Item {
        final int cents;
        final int quantity;
        final Discount discount;

        Item(int cents, int quantity, Discount discount) {
            this.cents = cents;
            this.quantity = quantity;
            this.discount = discount;
        }

        int price() {
            return cents * quantity;
        }
    }

    static int taxOn(int cents) {
        return (int) Math.round(cents * 0.19);
    }

    static long total(Item[] basket) {
        long total = 0;
        for (Item item : basket) {
            int price = item.price();
            price = item.discount.apply(price);
            if (price > 90_000) {
                price -= 500;
            }
            total += price + taxOn(price);
        }
        return total;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Item[] basket = new Item[40];
        for (int i = 0; i < basket.length; i++) {
            basket[i] = new Item(100 + random.nextInt(20_000), 1 + random.nextInt(5), DISCOUNTS[i % DISCOUNTS.length]);
        }
        long sum = 0;
        for (long end = System.currentTimeMillis() + 4000; System.currentTimeMillis() < end; ) {
            for (int i = 0; i < 1000; i++) {
                sum += total(basket);
            }
        }
        System.out.println(sum > 0 ? "done" : "nothing was sold");
    }
}
