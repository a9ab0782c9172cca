fun hot(value: Int): Int = Math.abs(value - 500)

fun main(args: Array<String>) {
    var sum = 0L
    for (i in 0 until 100_000) {
        sum += hot(i)
    }
    println(sum)
}
