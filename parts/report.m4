dnl report
