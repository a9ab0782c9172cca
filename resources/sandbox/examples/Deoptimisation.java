// C2 compiles only the paths that it has seen run. When another is taken, a trap fires and the code is thrown away.
// Try: look at the Deopts page, and on the Compare page at hot() before and after the trap.
public class Deoptimisation {
    static int refund(int amount) {
        return amount / 2;
    }

    static int hot(int amount) {
        if (amount < 0) {
            return refund(amount);
        }
        return amount + 1;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum += hot(i);
        }
        for (int i = 0; i < 50_000; i++) {
            sum += hot(i % 2 == 0 ? i : -i);
        }
        System.out.println(sum);
    }
}
