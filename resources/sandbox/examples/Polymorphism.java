// A call that meets one or two classes is inlined behind a type check. With three, it stays a call.
// Try: set KINDS to 3, run again, and compare the two runs.
public class Polymorphism {
    static final int KINDS = 2;

    interface Fare {
        int cents(int kilometres);
    }

    static class Bus implements Fare {
        public int cents(int kilometres) { return 250; }
    }

    static class Train implements Fare {
        public int cents(int kilometres) { return 18 * kilometres; }
    }

    static class Taxi implements Fare {
        public int cents(int kilometres) { return 400 + 210 * kilometres; }
    }

    static int hot(Fare fare, int kilometres) {
        return fare.cents(kilometres);
    }

    public static void main(String[] args) {
        Fare[] fares = {new Bus(), new Train(), new Taxi()};
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(fares[i % KINDS], i % 50);
        }
        System.out.println(sum);
    }
}
