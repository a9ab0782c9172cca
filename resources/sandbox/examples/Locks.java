// C2 drops a lock that no other thread can reach, and one that the thread already holds.
// Try: add the flags -XX:-EliminateLocks -XX:-EliminateNestedLocks, and look at the machine code.
public class Locks {
    static class Tally {
        int count;

        synchronized void add(int amount) {
            count += amount;
        }
    }

    static final Tally SHARED = new Tally();

    static int hot(int amount) {
        Tally own = new Tally();
        own.add(amount);
        synchronized (SHARED) {
            SHARED.add(1);
        }
        return own.count;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum + " " + SHARED.count);
    }
}
