package simulation

import chisel3.stage.{ChiselGeneratorAnnotation, ChiselStage}
import freechips.rocketchip.config.Config

/** Usage: Generate CONFIG_CLASS DIRECTORY. Writes DIRECTORY/Top.v. */
object Generate {
  def main(arguments: Array[String]): Unit = {
    val Array(configClass, directory) = arguments
    val config = Class.forName(configClass).getConstructor().newInstance().asInstanceOf[Config]
    new ChiselStage().execute(
      Array("--compiler", "verilog", "--target-dir", directory),
      Seq(ChiselGeneratorAnnotation(() => new Top()(config.toInstance))))
  }
}
