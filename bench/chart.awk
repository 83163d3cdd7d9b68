# An SVG chart of the table's rows: each speed-up as a bar from 1x, on a logarithmic scale.
function place(ratio) {
    return 250 + 85 * log(ratio < 100 ? ratio : 100) / log(2)
}

function bar(ratio, top, colour) {
    printf "<rect x='%.0f' y='%d' width='%.0f' height='7' fill='%s'/>\n",
        place(ratio < 1 ? ratio : 1), top, 1 + (ratio < 1 ? -1 : 1) * (place(ratio) - place(1)), colour
}

$3 + 0 > 0 { names[++rows] = $2; writes[rows] = $3 + 0; reads[rows] = $4 + 0 }

END {
    bottom = 50 + 20 * rows
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='820' height='%d' ", bottom + 10
    print "font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>"
    print "<text x='250' y='16'>Speed against stock at its best: <tspan fill='#1f5fa8'>write</tspan>,"
    print "<tspan fill='#d9822b'>read</tspan></text>"
    for (ratio = 1; ratio <= 64; ratio *= 2) {
        printf "<path d='M%.0f 44V%d' stroke='%s'/>\n", place(ratio), bottom, ratio <= 2 ? "#555" : "#ddd"
        printf "<text x='%.0f' y='38' text-anchor='middle'>%dx</text>\n", place(ratio), ratio
    }
    for (i = 1; i <= rows; i++) {
        printf "<text x='190' y='%d' text-anchor='end'>%s</text>\n", 41 + 20 * i, names[i]
        bar(writes[i], 30 + 20 * i, "#1f5fa8")
        bar(reads[i], 37 + 20 * i, "#d9822b")
    }
    print "</svg>"
}
