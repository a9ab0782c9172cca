// The compilers know some JDK methods by heart, and put a few instructions in their place.
// Try: select each call, and see its machine code. Then add the flag -XX:DisableIntrinsic=_bitCount_i.
public class Intrinsics {
    static double hot(int value) {
        int ones = Integer.bitCount(value);
        int zeros = Integer.numberOfLeadingZeros(value);
        return Math.sqrt(Math.max(ones, zeros));
    }

    public static void main(String[] args) {
        double sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum);
    }
}
