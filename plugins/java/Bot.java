// Plays at random, from the game's seed. A bot that reads the view will want a JSON library.
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.regex.*;

public class Bot {
    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        Pattern seed = Pattern.compile("\"seed\":(\\d+)"), legal = Pattern.compile("\"legal\":\\[\"(.*?)\"\\]");
        var random = new Random(0);
        for (String line; (line = in.readLine()) != null; ) {
            Matcher found;
            if (line.contains("\"type\":\"start\"") && (found = seed.matcher(line)).find()) {
                random.setSeed(Long.parseLong(found.group(1)));
            } else if (line.contains("\"type\":\"choose\"") && (found = legal.matcher(line)).find()) {
                String[] actions = found.group(1).split("\",\"");
                out.println(actions[random.nextInt(actions.length)]);
            }
        }
    }
}
