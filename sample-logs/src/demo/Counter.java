package demo;

final class Counter {
    private int total;

    synchronized int add(int step) {
        total += step;
        return total;
    }
}
