import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.ISourceFileCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** Compares an LCOV file with JaCoCo's record, line by line. Takes the record, the program's jar and the LCOV file. */
public class Coverage {
    static final Map<String, Long> hits = new HashMap<>();
    static final Map<String, int[]> sides = new HashMap<>();
    static final Map<String, Integer> verdicts = new TreeMap<>();

    public static void main(String[] args) throws Exception {
        readLcov(Path.of(args[2]));
        ExecFileLoader record = new ExecFileLoader();
        record.load(new File(args[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(record.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));

        Set<String> onlyOurs = new HashSet<>(hits.keySet());
        for (ISourceFileCoverage file : coverage.getSourceFiles()) {
            for (int number = file.getFirstLine(); number >= 0 && number <= file.getLastLine(); number++) {
                String place = file.getPackageName() + "/" + file.getName() + ":" + number;
                if (file.getLine(number).getStatus() != ICounter.EMPTY) {
                    onlyOurs.remove(place);
                    compare(place, file.getLine(number));
                }
            }
        }
        onlyOurs.forEach(place -> note("lines: JaCoCo leaves it out", place));
        verdicts.forEach((verdict, count) -> System.out.printf("%7d  %s%n", count, verdict));
    }

    static void readLcov(Path path) throws Exception {
        String file = "";
        for (String line : Files.readAllLines(path)) {
            String[] fields = line.substring(line.indexOf(':') + 1).split(",");
            if (line.startsWith("SF:")) {
                file = fields[0];
            } else if (line.startsWith("DA:")) {
                hits.put(file + ":" + fields[0], Long.parseLong(fields[1]));
            } else if (line.startsWith("BRDA:")) {
                int[] ranAndAll = sides.computeIfAbsent(file + ":" + fields[0], place -> new int[2]);
                ranAndAll[0] += fields[3].matches("[-0]") ? 0 : 1;
                ranAndAll[1]++;
            }
        }
    }

    static void compare(String place, ILine theirs) {
        boolean ranForThem = theirs.getInstructionCounter().getCoveredCount() > 0;
        if (!hits.containsKey(place)) {
            note(ranForThem ? "lines: ran for JaCoCo, and we lack it" : "lines: agree, in a class that never ran", place);
            return;
        }
        if (ranForThem == hits.get(place) > 0)
            note(ranForThem ? "lines: agree, ran" : "lines: agree, did not run", place);
        else
            note(ranForThem ? "lines: ran only for JaCoCo" : "lines: ran only for us", place);

        ICounter branches = theirs.getBranchCounter();
        int[] ours = sides.getOrDefault(place, new int[2]);
        if (ours[1] != branches.getTotalCount())
            note("branches: another number of sides", place);
        else if (ours[0] != branches.getCoveredCount())
            note(ours[0] > branches.getCoveredCount() ? "branches: more ran for us" : "branches: more ran for JaCoCo", place);
        else if (ours[1] > 0)
            note("branches: agree", place);
    }

    static void note(String verdict, String place) {
        verdicts.merge(verdict, 1, Integer::sum);
        if (!verdict.contains("agree"))
            System.err.println(verdict + "  " + place);
    }
}
