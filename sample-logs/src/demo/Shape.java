package demo;

interface Shape {
    double area();

    int corners();

    final class Square implements Shape {
        private final double side;

        Square(double side) {
            this.side = side;
        }

        public double area() {
            return side * side;
        }

        public int corners() {
            return 4;
        }
    }

    final class Circle implements Shape {
        private final double radius;

        Circle(double radius) {
            this.radius = radius;
        }

        public double area() {
            return Math.PI * radius * radius;
        }

        public int corners() {
            return 0;
        }
    }

    final class Triangle implements Shape {
        private final double side;

        Triangle(double side) {
            this.side = side;
        }

        public double area() {
            return Math.sqrt(3) / 4 * side * side;
        }

        public int corners() {
            return 3;
        }
    }
}
