/* Reading and writing text, and stopping with a message. */

BC_CHECK uint8_t bc_byte(bc_text at)
{
#if BC_SPLIT
    if ((uintptr_t)at & 0x8000u) return *(const volatile uint8_t *)((uintptr_t)at & 0x7FFFu);
#endif
    return BC_ROM(uint8_t, *at);
}

/* Where the text being written has got to; with none, it goes to the serial port. */
static uint8_t *bc_out;

BC_INLINE void bc_write_to(uint8_t *buffer)
{
    bc_out = buffer;
    *buffer = 0;
}

BC_SHARED void bc_put(uint8_t byte)
{
    uint8_t *out = bc_out;
    if (out) {
        out[0] = byte;
        out[1] = 0;
        bc_out = out + 1;
    } else {
        bc_putc(byte);
    }
}

BC_SHARED void bc_put_text(bc_text text)
{
    for (uint8_t byte; (byte = bc_byte(text)); text++) bc_put(byte);
}

BC_SHARED void bc_text_copy(uint8_t *to, bc_text from, unsigned size)
{
    while (from && --size && (*to = bc_byte(from++))) to++;
    *to = 0;
}

/* In bytes, with the closing zero. */
BC_SHARED int bc_text_size(bc_text text)
{
    int size = 0;
    while (bc_byte(text + size++)) {}
    return size;
}

BC_SHARED int bc_text_length(bc_text text)
{
    int length = 0;
    for (uint8_t byte; (byte = bc_byte(text)); text++) length += (byte & 0xC0) != 0x80;
    return length;
}

/* UTF-8 sorts as its code points do. */
BC_SHARED int bc_text_order(bc_text a, bc_text b)
{
    while (bc_byte(a) && bc_byte(a) == bc_byte(b)) a++, b++;
    return bc_byte(a) - bc_byte(b);
}

/* In characters, or -1. */
BC_SHARED int bc_text_find(bc_text text, bc_text part)
{
    for (int found = 0;; found += (bc_byte(++text) & 0xC0) != 0x80) {
        unsigned at = 0;
        while (bc_byte(part + at) && bc_byte(part + at) == bc_byte(text + at)) at++;
        if (!bc_byte(part + at)) return found;
        if (!bc_byte(text)) return -1;
    }
}

BC_SHARED int32_t bc_text_code(bc_text text)
{
    int32_t code = bc_byte(text);
    if (code >= 0x80) code &= code >= 0xF0 ? 0x07 : code >= 0xE0 ? 0x0F : 0x1F;
    while (bc_byte(++text)) code = code << 6 | (bc_byte(text) & 0x3F);
    return code;
}

BC_SHARED bc_text bc_skip_whitespace(bc_text text)
{
    while (bc_byte(text) == ' ' || (uint8_t)(bc_byte(text) - '\t') < 5) text++;
    return text;
}

/* As int(): surrounding whitespace, a sign, and single underscores between digits. */
BC_SHARED int32_t bc_parse(bc_text text, bc_site site, bc_site overflow_site)
{
    text = bc_skip_whitespace(text);
    uint8_t negative = bc_byte(text) == '-', overflowed = 0;
    text += negative || bc_byte(text) == '+';
    uint32_t value = 0;
    for (;;) {
        uint8_t digit = bc_byte(text++) - '0';
        if (digit > 9) bc_stop(site);
        overflowed |= value > 214748364u;
        value = value * 10 + digit;
        if (bc_byte(text) == '_') text++;
        else if ((uint8_t)(bc_byte(text) - '0') > 9) break;
    }
    if (bc_byte(bc_skip_whitespace(text))) bc_stop(site);
    if (overflowed || value > 0x7FFFFFFFu + negative) bc_stop(overflow_site);
    return (int32_t)(negative ? -value : value);
}

BC_SHARED void bc_put_code(int32_t code)
{
    uint8_t more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
    bc_put((more ? 0xFF80u >> more : 0) | code >> 6 * more);
    while (more--) bc_put(0x80 | (code >> 6 * more & 0x3F));
}

/* `count` characters, from number `first` on. */
BC_SHARED void bc_put_part(bc_text text, int first, int count)
{
    int at = -1;
    for (uint8_t byte; (byte = bc_byte(text)); text++) {
        at += (byte & 0xC0) != 0x80;
        if (at >= first && at - first < count) bc_put(byte);
    }
}

BC_SHARED void bc_put_repeated(bc_text text, int32_t times)
{
    for (; times > 0; times--) bc_put_text(text);
}

/* `halves` of the spare room go before the text. */
BC_SHARED void bc_put_padded(bc_text text, int width, uint8_t halves, bc_text fill)
{
    int spare = width - bc_text_length(text), before = spare * halves / 2;
    bc_put_repeated(fill, before);
    bc_put_text(text);
    bc_put_repeated(fill, spare - before);
}

BC_SHARED void bc_put_zero_filled(bc_text text, int width)
{
    width -= bc_text_length(text);
    if (bc_byte(text) == '-' || bc_byte(text) == '+') bc_put(bc_byte(text++));
    while (width-- > 0) bc_put('0');
    bc_put_text(text);
}

/* 1 zeros, 2 capitals, 4 plus, 8 space, 16 commas, 32 prefix, 64 unsigned, 128 negative.
   BC_FORMATS has those that the program uses, so that the code for the others is dropped. */
#define BC_FLAG(bit) (flags & (BC_FORMATS | 128) & (bit))

BC_SHARED void bc_put_number(uint32_t value, uint8_t base, uint8_t width, uint8_t flags)
{
    uint8_t sign = BC_FLAG(4) ? '+' : BC_FLAG(8) ? ' ' : 0, digits = 1;
    uint32_t unit = 1;
    if (!BC_FLAG(64) && (int32_t)value < 0) value = -value, sign = '-';
    if (BC_FLAG(64) && BC_FLAG(128)) sign = '-';
    for (uint32_t rest = value / base; unit <= rest; unit *= base) digits++;
    uint8_t used = digits + (sign != 0) + (BC_FLAG(32) ? 2 : 0) + (BC_FLAG(16) ? (digits - 1) / 3 : 0);
    for (; !BC_FLAG(1) && used < width; used++) bc_put(' ');
    if (sign) bc_put(sign);
    if (BC_FLAG(32)) bc_put('0'), bc_put(base == 2 ? 'b' : base == 8 ? 'o' : BC_FLAG(2) ? 'X' : 'x');
    for (; BC_FLAG(1) && used < width; used++) bc_put('0');
    for (;; unit /= base) {
        uint8_t digit = 0;
        for (; value >= unit; value -= unit) digit++;
        bc_put(digit + (digit < 10 ? '0' : BC_FLAG(2) ? 'A' - 10 : 'a' - 10));
        if (!--digits) return;
        if (BC_FLAG(16) && digits % 3 == 0) bc_put(',');
    }
}

BC_SHARED void bc_put_non_finite(float value, uint8_t width, uint8_t flags)
{
    uint8_t nan = value != value, sign = !nan && flags & 128 ? '-' : BC_FLAG(4) ? '+' : BC_FLAG(8) ? ' ' : 0;
    if (sign && BC_FLAG(1)) bc_put(sign);
    for (uint8_t used = sign ? 4 : 3; used < width; used++) bc_put(BC_FLAG(1) ? '0' : ' ');
    if (sign && !BC_FLAG(1)) bc_put(sign);
    bc_put(nan ? 'n' : 'i');
    bc_put(nan ? 'a' : 'n');
    bc_put(nan ? 'n' : 'f');
}

/* Rounds as Python does: to the nearest, and exact halves to an even digit. */
BC_SHARED void bc_put_float(float value, uint8_t places, uint8_t width, uint8_t flags, bc_site site)
{
    if (bc_copysign(1, value) < 0) value = -value, flags |= 128;
    if (!(value < __builtin_inff())) {
        bc_put_non_finite(value, width, flags);
        return;
    }
    if (value >= 4294967296.0f) bc_stop(site);
    uint32_t whole = (uint32_t)value, digits = 0, unit = 1;
    /* The fraction in 56 bits, as two halves that can each be multiplied by ten. */
    float scaled = (value - whole) * 268435456.0f;
    uint32_t high = (uint32_t)scaled, low = (uint32_t)((scaled - high) * 268435456.0f);
    for (uint8_t place = 0; place < places; place++, unit *= 10) {
        high = high * 10 + (low * 10 >> 28);
        low = low * 10 & 0xFFFFFFF;
        digits = digits * 10 + (high >> 28);
        high &= 0xFFFFFFF;
    }
    if (high > 0x8000000 || (high == 0x8000000 && (low || (places ? digits : whole) & 1))) digits++;
    if (digits == unit) digits = 0, whole++;
    uint8_t tail = places ? places + 1 : 0;
    bc_put_number(whole, 10, width > tail ? width - tail : 0, flags | 64);
    if (places) bc_put('.');
    while (unit /= 10) bc_put('0' + digits / unit % 10);
}

BC_SHARED void bc_put_word(bc_word number)
{
    bc_text word = bc_words;
    while (number) number -= !BC_ROM(uint8_t, *word++);
    bc_put_text(word);
}

static uint8_t bc_message[BC_MESSAGE_SIZE];

BC_SHARED void bc_begin_stop(bc_site site)
{
    bc_word cause = BC_ROM(bc_word, bc_sites[site].cause);
    bc_where where = BC_ROM(bc_where, bc_sites[site].where);
    if (where & BC_IN_LIBRARY && bc_caller) where = BC_ROM(bc_where, bc_sites[bc_caller].where);
    bc_out = bc_message;
    bc_put_word(where >> BC_LINE_BITS);
    bc_put(':');
    bc_put_number(where & (BC_IN_LIBRARY - 1), 10, 0, 0);
    bc_put(':');
    bc_put(' ');
    bc_put_word(cause);
}

BC_FINAL void bc_end_stop(void)
{
    static uint8_t stopped;
    BC_UNWIND
#if BC_MESSAGE_SIZE > BC_LONGEST_MESSAGE
    bc_message[BC_LONGEST_MESSAGE] = 0;
#endif
    if (!stopped) {
        stopped = 1;
        bc_on_stop(BC_RAM_TEXT(bc_message));
    }
    BC_HALT
    for (;;) {}
}

BC_FINAL void bc_stop(bc_site site)
{
    bc_begin_stop(site);
    bc_end_stop();
}
