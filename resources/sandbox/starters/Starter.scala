object Starter {
  def hot(value: Int): Int = math.abs(value - 500)

  def main(args: Array[String]): Unit = {
    var sum = 0L
    for (i <- 0 until 100000) {
      sum += hot(i)
    }
    println(sum)
  }
}
