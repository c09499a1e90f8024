/* Imports the function of HIP that -DLAUNCH names. */
int LAUNCH(void);

int main(int argc, char **argv)
{
    return argc > 1 ? LAUNCH() : !argv;
}
