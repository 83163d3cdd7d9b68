# One row of the table, from lines of "SIDE WRITE READ BYTES".
function keep(side) {
    if (!(side in writes) || $2 < writes[side]) writes[side] = $2
    if (!(side in reads) || $3 < reads[side]) reads[side] = $3
    if (!(side in bytes) || $4 < bytes[side]) bytes[side] = $4
}

function ms(seconds) {
    return sprintf(seconds < 0.001 ? "%.2f" : seconds < 0.1 ? "%.1f" : "%.0f", 1000 * seconds)
}

function pair(side) {
    return side in writes ? ms(writes[side]) " / " ms(reads[side]) : "given up"
}

{ keep($1) }
$1 == "default" || $1 == "tuned" { keep("stock") }

END {
    if (!("stock" in writes)) {
        printf "| %s | | | | %s | given up | given up | %s |\n", name, pair("tutti"), pair("bare")
        exit
    }
    printf "| %s | %.2fx | %.2fx | %+.1f%% | %s | %s | %s | %s |\n", name,
        writes["stock"] / writes["tutti"], reads["stock"] / reads["tutti"],
        100 * (bytes["tutti"] / bytes["stock"] - 1),
        pair("tutti"), pair("stock"), pair("default"), pair("bare")
}
