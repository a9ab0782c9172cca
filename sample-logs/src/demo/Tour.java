package demo;

import java.util.function.IntUnaryOperator;

/** One small method for each kind of decision that the JIT compilers log. Java 8, so that every JDK runs it. */
public class Tour {
    /** Two receiver classes inline behind type checks. The second arrives late and fires a trap. */
    static double totalArea(Shape[] shapes) {
        double sum = 0;
        for (Shape shape : shapes) {
            sum += shape.area();
        }
        return sum;
    }

    /** Three receiver classes are one too many: the call stays virtual. */
    static int totalCorners(Shape[] shapes) {
        int corners = 0;
        for (Shape shape : shapes) {
            corners += shape.corners();
        }
        return corners;
    }

    /** The Point never escapes, so C2 removes the allocation. */
    static double distance(int x, int y) {
        return new Point(x, y).length();
    }

    /** Nobody else can see the Counter, so C2 removes its locks. */
    static int countTwice(int step) {
        Counter counter = new Counter();
        counter.add(step);
        synchronized (counter) {
            return counter.add(step);
        }
    }

    static String label(int number) {
        return new StringBuilder().append("item ").append(number).toString();
    }

    static int boxed(int number) {
        Integer box = number;
        return box + 1;
    }

    /** An implicit exception that is thrown often is compiled in. */
    static int elementOrZero(int[] values, int index) {
        try {
            return values[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return 0;
        }
    }

    static int twice(IntUnaryOperator operator, int value) {
        return operator.applyAsInt(operator.applyAsInt(value));
    }

    /** A bit of everything: inlines, a callee that is too big, an intrinsic and an uneven branch. */
    static double score(Shape[] shapes, int round) {
        double score = totalArea(shapes);
        if (round % 8 != 0) {
            score += distance(round, 3);
        }
        int hash = Hash.scramble(round);
        return score + Math.max(hash, 0);
    }

    public static void main(String[] args) {
        Shape[] squares = {new Shape.Square(1), new Shape.Square(2), new Shape.Square(3), new Shape.Square(4)};
        Shape[] mixed = {new Shape.Square(1), new Shape.Circle(2), new Shape.Triangle(3)};
        int[] values = {1, 2, 3};
        IntUnaryOperator increment = value -> value + 1;
        double sum = 0;
        for (int round = 0; round < 120_000; round++) {
            if (round == 8_000) {
                squares[3] = new Shape.Circle(2);
            }
            sum += score(squares, round) + totalCorners(mixed) + countTwice(round) + boxed(round);
            sum += label(round).length() + elementOrZero(values, round % 4) + twice(increment, round);
            sum += mixed[round % 3].area();
        }
        System.out.println((long) sum);
    }
}
