package demo;

final class Hash {
    /** Unrolled until it is larger than FreqInlineSize, the most that C2 inlines at a hot call. */
    static int scramble(int x) {
        x ^= x << 3; x ^= x >>> 18; x *= 33; x += x >> 7; x ^= x << 7;
        x ^= x << 4; x ^= x >>> 17; x *= 35; x += x >> 8; x ^= x << 8;
        x ^= x << 5; x ^= x >>> 16; x *= 37; x += x >> 9; x ^= x << 9;
        x ^= x << 6; x ^= x >>> 15; x *= 39; x += x >> 10; x ^= x << 6;
        x ^= x << 7; x ^= x >>> 14; x *= 41; x += x >> 6; x ^= x << 7;
        x ^= x << 8; x ^= x >>> 13; x *= 43; x += x >> 7; x ^= x << 8;
        x ^= x << 9; x ^= x >>> 12; x *= 45; x += x >> 8; x ^= x << 9;
        x ^= x << 10; x ^= x >>> 11; x *= 47; x += x >> 9; x ^= x << 6;
        x ^= x << 11; x ^= x >>> 10; x *= 49; x += x >> 10; x ^= x << 7;
        x ^= x << 12; x ^= x >>> 9; x *= 51; x += x >> 6; x ^= x << 8;
        x ^= x << 13; x ^= x >>> 8; x *= 53; x += x >> 7; x ^= x << 9;
        x ^= x << 14; x ^= x >>> 7; x *= 55; x += x >> 8; x ^= x << 6;
        return x;
    }
}
