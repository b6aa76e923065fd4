"""The whole of Snake, up to but not including the pins."""

from amaranth import Cat, Module, Mux, ResetInserter
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga.board import FpgaBoard
from breadcade.fpga.logic.digits import Digits
from breadcade.fpga.logic.game import NOISE_BITS, Game, first_noise
from breadcade.fpga.logic.hdmi import LANES, VIDEO, Raster, Transmitter
from breadcade.fpga.logic.keys import Debouncer, Keypad, Turns
from breadcade.fpga.logic.lcd import LCD_PINS, Lcd
from breadcade.fpga.logic.picture import Picture
from breadcade.fpga.logic.sound import Sound
from breadcade.fpga.logic.tilt import Accelerometer, Tilt
from breadcade.fpga.logic.timebase import CYCLES_PER_TICK, Timebase


class Snake(wiring.Component):
    """Runs in `sync` at the pixel clock; only the HDMI serialiser is in `serial`."""

    def __init__(self, board: FpgaBoard, seed: int = 0) -> None:
        self.board = board
        super().__init__(
            {
                "cycles_per_tick": In(range(CYCLES_PER_TICK + 1), init=CYCLES_PER_TICK),
                "seed": In(NOISE_BITS, init=first_noise(seed)),
                "keys": In(4),
                "display_switch": In(1),
                "input_switch": In(1),
                "rows": Out(4),
                "columns": In(4),
                "scl": Out(1),
                "sda": Out(1),
                "sda_in": In(1, init=1),
                "lcd": Out(LCD_PINS),
                "use_hdmi": Out(1),
                "video": Out(VIDEO),
                "lanes": Out(data.ArrayLayout(2, LANES)),
                "digits": Out(data.ArrayLayout(8, 2)),
                "buzzer": Out(1),
            }
        )

    def elaborate(self, platform: None) -> Module:
        m = Module()
        m.submodules.time = time = Timebase()
        m.submodules.game = game = Game()
        m.submodules.sound = sound = Sound()
        m.submodules.digits = digits = Digits()
        m.d.comb += [
            time.cycles_per_tick.eq(self.cycles_per_tick),
            game.seed.eq(self.seed),
            game.every_ms.eq(time.every_ms),
            sound.tick.eq(time.tick),
            sound.every_16ms.eq(time.every_16ms),
            sound.play.eq(game.play),
            sound.tune.eq(game.tune),
            self.buzzer.eq(sound.buzzer),
            digits.score.eq(game.field.score),
            self.digits.eq(digits.segments),
        ]
        self._inputs(m, time, game)
        self._displays(m, time, game)
        return m

    def _inputs(self, m: Module, time: Timebase, game: Game) -> None:
        settings = self.board.settings
        m.submodules.keypad = keypad = Keypad()
        m.submodules.debouncer = debouncer = Debouncer(10)
        m.submodules.accelerometer = sensor = Accelerometer()
        m.submodules.tilt = tilt = Tilt(settings["tilt.right"], settings["tilt.down"])
        m.submodules.turns = turns = Turns()
        steady = debouncer.steady
        keys, keypad_keys, use_hdmi, use_tilt = steady[:4], steady[4:8], steady[8], steady[9]
        m.d.comb += [
            keypad.every_ms.eq(time.every_ms),
            keypad.columns.eq(self.columns),
            self.rows.eq(keypad.rows),
            debouncer.sample.eq(time.every_4ms),
            debouncer.raw.eq(Cat(self.keys, keypad.closed, self.display_switch, self.input_switch)),
            self.use_hdmi.eq(use_hdmi),
            sensor.tick.eq(time.tick),
            sensor.poll.eq(time.every_16ms & use_tilt),
            sensor.sda_in.eq(self.sda_in),
            self.scl.eq(sensor.scl),
            self.sda.eq(sensor.sda),
            tilt.counts.eq(sensor.counts),
            tilt.is_x.eq(sensor.is_x),
            tilt.is_y.eq(sensor.is_y),
            tilt.lost.eq(sensor.lost | ~use_tilt),
            turns.first.eq(keys),
            turns.second.eq(Mux(use_tilt, tilt.held, keypad_keys)),
            game.turn.eq(turns.turn),
            game.direction.eq(turns.direction),
        ]

    def _displays(self, m: Module, time: Timebase, game: Game) -> None:
        settings, use_hdmi = self.board.settings, self.use_hdmi
        m.submodules.picture = picture = Picture()
        lcd = Lcd(settings["lcd.flip"], settings["lcd.invert"])
        m.submodules.lcd = ResetInserter(use_hdmi)(lcd)
        m.submodules.raster = raster = Raster()
        m.submodules.transmitter = transmitter = Transmitter()
        wiring.connect(m, game.field, picture.field)
        wiring.connect(m, lcd.pins, wiring.flipped(self.lcd))

        for name, member in picture.port.signature.members.items():
            shared, hdmi, spi = (
                getattr(p, name) for p in (picture.port, raster.picture, lcd.picture)
            )
            if member.flow == In:
                m.d.comb += shared.eq(Mux(use_hdmi, hdmi, spi))
            else:
                m.d.comb += [hdmi.eq(shared), spi.eq(shared)]
        m.d.comb += [
            picture.stage.eq(game.stage),
            game.hidden.eq(raster.hidden | ~use_hdmi),
            lcd.every_ms.eq(time.every_ms),
            self.video.eq(raster.video),
            transmitter.video.eq(raster.video),
            self.lanes.eq(transmitter.lanes),
        ]
