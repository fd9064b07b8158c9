CFLAGS += $(shell pkg-config --cflags pith)
LDLIBS += $(shell pkg-config --libs pith)
main: main.c kernels.o
kernels.o: kernels.h
	pith-kernels $< -o $@ -- $(CC) $(CFLAGS)
