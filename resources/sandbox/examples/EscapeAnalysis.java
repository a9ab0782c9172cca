// An object that never leaves the compiled code is not allocated: its fields live in registers.
// Try: uncomment the line that keeps the span, or add the flag -XX:-DoEscapeAnalysis.
public class EscapeAnalysis {
    static class Span {
        final int start;
        final int end;

        Span(int start, int end) {
            this.start = start;
            this.end = end;
        }

        int length() {
            return end - start;
        }
    }

    static Span kept;

    static int hot(int start) {
        Span span = new Span(start, 3 * start);
        // kept = span;
        return span.length();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum);
    }
}
