class Starter {
    static int hot(int value) {
        Math.abs(value - 500)
    }

    static void main(String[] args) {
        long sum = 0
        for (int i = 0; i < 100000; i++) {
            sum += hot(i)
        }
        println sum
    }
}
