# Turns lines of "COLUMN NAME MS SET" into a table of the best times, and a bar chart in the file `plot`.
!(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
$1 == "openmp" && !($2 in set) { set[$2] = $4; names[++count] = $2; ++size[$4] }

function cell(column, name, ratio) {
  if (!((column, name) in best))
    return "-"
  ratio = best[column, name] / best["openmp", name]
  logs[column, set[name]] += log(ratio)
  cells[column, set[name]]++
  logs[column, "all"] += log(ratio)
  cells[column, "all"]++
  return sprintf("%.1f (%.2f)", best[column, name], ratio)
}

# A mean over only some of a group's rows would not compare with the others.
function mean(column, group) {
  return cells[column, group] == size[group] ? sprintf("%.2f", exp(logs[column, group] / size[group])) : "-"
}

function means(group) {
  if (size[group])
    printf "| **Geometric mean, %s (%d)** | **%s** | **%s** | %s | 1 |\n", group, size[group],
           mean("clang", group), mean("gcc", group), mean("opencl", group)
}

# The scale is logarithmic, with 1 at x = 190.
function x(ratio) { return 190 + 70 * log(ratio) / log(2) }

function draw(columns, colours, labels, i, c, y, end) {
  split("clang gcc opencl", columns)
  split("#1b6ca8 #6fb1dc #bbbbbb", colours)
  split("cu2cc,cu2cc -ccbin g++,OpenCL", labels, ",")
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='%d' font-family='sans-serif' " \
         "font-size='12'>\n<rect width='100%%' height='100%%' fill='white'/>\n", 80 + 30 * count >plot
  for (c = 1; c <= 3; ++c)
    printf "<rect x='%d' y='8' width='12' height='12' fill='%s'/><text x='%d' y='18'>%s</text>\n",
           150 * c - 30, colours[c], 150 * c - 14, labels[c] >plot
  for (i = 1; i <= 128; i *= 2)
    printf "<path d='M%d 30v%d' stroke='%s'/><text x='%d' y='%d' text-anchor='middle'>%d</text>\n",
           x(i), 30 * count + 5, i == 1 ? "black" : "#eeeeee", x(i), 50 + 30 * count, i >plot
  printf "<text x='400' y='%d' text-anchor='middle'>time / OpenMP's time</text>\n", 70 + 30 * count >plot
  for (i = 1; i <= count; ++i) {
    y = 5 + 30 * i
    printf "<text x='112' y='%d' text-anchor='end'>%s</text>\n", y + 16, names[i] >plot
    for (c = 1; c <= 3; ++c)
      if ((columns[c], names[i]) in best) {
        end = x(best[columns[c], names[i]] / best["openmp", names[i]])
        printf "<path d='M120 %dH%.1f' stroke='%s' stroke-width='7'/>\n", y + 8 * c - 4, end, colours[c] >plot
      }
  }
  print "</svg>" >plot
}

END {
  print "| ms (÷ OpenMP) | cu2cc | cu2cc -ccbin g++ | OpenCL | OpenMP |\n|---|--:|--:|--:|--:|"
  for (i = 1; i <= count; ++i)
    printf "| %s | %s | %s | %s | %.1f |\n", names[i], cell("clang", names[i]), cell("gcc", names[i]),
           cell("opencl", names[i]), best["openmp", names[i]]
  size["all"] = count
  means("regular")
  means("expert")
  means("all")
  if (("clang", "launch_latency") in best)
    printf "\nA queued launch takes %.2f µs.\n", best["clang", "launch_latency"]
  draw()
}
