// C2 inlines a hot callee of up to 325 bytes of bytecode, and small ones almost always.
// Try: set FreqInlineSize to 40, run again, and compare the two runs.
public class Inlining {
    static int twice(int value) {
        return value + value;
    }

    static int scramble(int value) {
        value ^= value >>> 16;
        value *= 0x45d9f3b;
        value ^= value >>> 15;
        value *= 0x2c1b3c6d;
        value ^= value >>> 13;
        value *= 0x297a2d39;
        value ^= value >>> 14;
        value += value << 3;
        return value ^ (value >>> 11);
    }

    static int hot(int value) {
        return twice(value) + scramble(value);
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += hot(i);
        }
        System.out.println(sum);
    }
}
