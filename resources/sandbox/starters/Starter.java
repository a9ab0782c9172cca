public class Starter {
    static int hot(int value) {
        return Math.abs(value - 500);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum);
    }
}
