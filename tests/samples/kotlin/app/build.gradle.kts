val shown = version // @never build.gradle.kts::version
