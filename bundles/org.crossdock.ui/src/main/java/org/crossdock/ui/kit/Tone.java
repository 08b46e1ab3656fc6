package org.crossdock.ui.kit;

import org.eclipse.swt.graphics.Color;

/** The colours of each theme, for the style sheet and for what is drawn by hand. */
public enum Tone {
    PAPER(0xffffff, 0x353638),
    CARD(0xf4f6f9, 0x2a2b2d),
    ALERT(0xfdecec, 0x523034),
    LINE(0xd6dbe3, 0x53565c),
    TEXT(0x1c2430, 0xe3e7ed),
    MUTED(0x5f6b7a, 0xa9b0ba),
    ACCENT(0x2563d9, 0x74adfa),
    GOOD(0x16824d, 0x46c285),
    WARNING(0xa86500, 0xedb04a),
    DANGER(0xcc2f35, 0xfa8f92);

    private final int light;
    private final int dark;

    Tone(int light, int dark) {
        this.light = light;
        this.dark = dark;
    }

    public Color color() {
        int rgb = Theme.current() == Theme.DARK ? dark : light;
        return new Color(rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff);
    }
}
