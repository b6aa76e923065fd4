// Clocks the CXXRTL model of bench.py, and records its pins for simulator.py.
#define _LIBCPP_VERBOSE_ABORT(...) __builtin_trap()
#include <cstdlib>

#include "design.cc"

// All that the model needs of the C++ library, which zig would otherwise take a minute to build.
void *operator new(size_t size) { return malloc(size); }
void *operator new[](size_t size) { return malloc(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }

enum { SCK = 1, MOSI = 2, DC = 4, CS = 8, RESET = 16 };
enum { DATA_EVENT = 0x100, RESET_EVENT = 0x200 };
enum { VISIBLE = 1 << 24, VSYNC = 1 << 26, PIXELS = 640 * 480 };

// simulator.Wires mirrors this.
struct Wires {
    uint32_t scale, seed, keys, contacts, switches, sensor;  // in
    uint32_t i2c, segments, backlight, hdmi;                 // out
    uint32_t spi_count;   // of entries in `spi`
    uint32_t rises;       // of the buzzer, so far
    uint32_t period;      // in cycles, between the last two of those
    uint32_t *spi;        // a cycle, then a byte with its D/C or the reset line's new level
    uint32_t *frame;      // the last whole frame, taken before the TMDS encoders
    uint8_t *pairs;       // if set, the eight HDMI pins, ten times a cycle
};

struct Model {
    cxxrtl_design::p_top top;
    uint32_t spi = SCK | CS | RESET, byte = 1, buzzer = 0, since_rise = 0, pixel = 0;
    uint32_t drawing[PIXELS];

    // Outputs are worked out before the edge takes effect, so all are equally late.
    void edge() {
        top.eval();
        top.commit();
    }

    void cycle_without_serialiser() {
        top.prev_p_pixel.set(false);  // nothing happens on the falling edge, so skip it
        top.p_pixel.set(true);
        edge();
    }

    void cycle(uint8_t *pairs) {
        for (int bit = 0; bit < 10; bit++) {
            top.p_pixel.set(bit < 5);
            top.p_serial.set(bit % 2 == 0);
            edge();
            pairs[bit] = top.p_pairs.get<uint8_t>();
        }
    }

    // The ST7789's side of the wire: most significant bit first, on rising edges, while selected.
    void watch_spi(Wires &wires, uint32_t when) {
        uint32_t now = top.p_spi.get<uint32_t>(), changed = now ^ spi;
        auto log = [&](uint32_t event) {
            wires.spi[wires.spi_count++] = when;
            wires.spi[wires.spi_count++] = event;
        };
        spi = now;
        if (changed & RESET) log(RESET_EVENT | !!(now & RESET));
        if (now & CS || !(now & RESET)) {
            byte = 1;
        } else if (changed & now & SCK && (byte = byte << 1 | !!(now & MOSI)) > 0xFF) {
            log((byte & 0xFF) | (now & DC ? DATA_EVENT : 0));
            byte = 1;
        }
    }

    void watch_video(Wires &wires) {
        uint32_t video = top.p_video.get<uint32_t>();
        if (video & VISIBLE && pixel < PIXELS) drawing[pixel++] = video;
        if (pixel == PIXELS) memcpy(wires.frame, drawing, sizeof drawing);
        if (pixel == PIXELS || !(video & VSYNC)) pixel = 0;
    }

    void watch_buzzer(Wires &wires) {
        uint32_t now = top.p_buzzer.get<uint32_t>();
        since_rise++;
        if (now > buzzer) {
            wires.rises++;
            wires.period = since_rise;
            since_rise = 0;
        }
        buzzer = now;
    }
};

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C" __attribute__((visibility("default")))
#endif

EXPORT Model *create() { return new Model; }

EXPORT void destroy(Model *model) { delete model; }

// Stops early when an I2C line moves, so that the sensor can answer. Returns the cycles run.
EXPORT uint32_t run(Model *model, Wires *wires, uint32_t done, uint32_t cycles) {
    auto &top = model->top;
    top.p_scale.set(wires->scale);
    top.p_seed.set(wires->seed);
    top.p_keys.set(wires->keys);
    top.p_contacts.set(wires->contacts);
    top.p_switches.set(wires->switches);
    top.p_sensor.set(wires->sensor);
    for (uint32_t i2c = wires->i2c; done < cycles && i2c == wires->i2c; done++) {
        if (wires->pairs)
            model->cycle(wires->pairs + 10 * done);
        else
            model->cycle_without_serialiser();
        if (top.p_hdmi) model->watch_video(*wires);
        if (!top.p_hdmi) model->watch_spi(*wires, done);
        model->watch_buzzer(*wires);
        wires->i2c = top.p_i2c.get<uint32_t>();
    }
    wires->segments = top.p_segments.get<uint32_t>();
    wires->backlight = top.p_backlight.get<uint32_t>();
    wires->hdmi = top.p_hdmi.get<uint32_t>();
    return done;
}
