// C2 unrolls a simple loop over arrays, and handles several elements with one instruction.
// Only the machine code shows that. Try: add the flag -XX:-UseSuperWord, or read sums[i - 1] in the loop.
public class Vectorising {
    static void hot(int[] sums, int[] values) {
        for (int i = 1; i < sums.length; i++) {
            sums[i] += 3 * values[i];
        }
    }

    public static void main(String[] args) {
        int[] sums = new int[1024];
        int[] values = new int[1024];
        java.util.Arrays.fill(values, 7);
        for (int i = 0; i < 20_000; i++) {
            hot(sums, values);
        }
        System.out.println(sums[1023]);
    }
}
