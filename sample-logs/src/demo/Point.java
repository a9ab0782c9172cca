package demo;

final class Point {
    private final int x;
    private final int y;

    Point(int x, int y) {
        this.x = x;
        this.y = y;
    }

    double length() {
        return Math.sqrt((double) x * x + (double) y * y);
    }

    /** Never called, so never compiled. */
    Point mirrored() {
        return new Point(-x, -y);
    }
}
