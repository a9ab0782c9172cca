import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fills, sorts and streams collections. Prints the whole process's CPU time for a round, between two moments. */
public class Steady {
    static long sink;

    static void round() {
        Map<Integer, String> names = new HashMap<>();
        for (int i = 0; i < 2000; i++) {
            names.put(i * 31 % 3001, "v" + i);
        }
        List<String> sorted = new ArrayList<>(names.values());
        Collections.sort(sorted);
        sink += sorted.stream().filter(name -> name.length() > 3).count();
    }

    static long roundsUntil(long epochSecond) {
        long rounds = 0;
        for (; System.currentTimeMillis() < 1000 * epochSecond; rounds++) {
            round();
        }
        return rounds;
    }

    public static void main(String[] args) {
        com.sun.management.OperatingSystemMXBean system =
                (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        roundsUntil(Long.parseLong(args[0]));
        long before = system.getProcessCpuTime();
        long rounds = roundsUntil(Long.parseLong(args[1]));
        System.out.println((system.getProcessCpuTime() - before) / rounds);
    }
}
